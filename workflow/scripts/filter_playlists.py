"""Filter the corpus for discovery, and hold playlists out."""

from segue.data import store
from segue.data.corpus import Corpus
from segue.data.filtering import filtered
from segue.pipeline.job import job, log

with job() as run:
    corpus = Corpus.load(run.input.corpus)
    data = filtered(corpus, run.params.limits, run.params.held_out, run.params.seed)
    store.save(data, run.output.data, corpus.origin, run.params.limits | run.params.held_out)
    for step in data.counts.iter_rows(named=True):
        log.info("%s", step)

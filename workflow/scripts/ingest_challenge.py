"""Read the challenge set as queries on the corpus's track ids."""

from segue.data import store
from segue.data.corpus import Corpus
from segue.pipeline.job import job
from segue.sources.mpd import read_challenge

with job() as run:
    corpus = Corpus.load(run.input.corpus)
    store.save(read_challenge(run.input.challenge, corpus), run.output.queries, corpus.origin)

"""Encode the corpus's commonest titles, and store them with the encoder. A refresh keeps the served encoder."""

from pathlib import Path

from segue.data import served, store
from segue.data.corpus import Corpus
from segue.pipeline.job import job
from segue.titles.encoder import Encoder
from segue.titles.meanings import Meanings

with job() as run:
    corpus, params = Corpus.load(run.input.corpus), run.params
    if params.encoder:
        meanings = Meanings.fit(corpus, Encoder.fetch(params.encoder), params.limit)
    else:
        version = served.open_served(Path(params.results), served.MEANINGS)
        meanings = store.load(version.layout.meanings, Meanings).refreshed(corpus)
    store.save(meanings, run.output.meanings, corpus.origin)

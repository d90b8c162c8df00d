"""Mask the samples' playlists, and write the corpora that know nothing of them."""

import polars as pl

from segue.data import store
from segue.data.corpus import Corpus
from segue.data.sampling import held_out, samples
from segue.pipeline.job import job

with job() as run:
    corpus, members = Corpus.load(run.input.corpus), pl.read_parquet(run.input.members, glob=False)
    corpora = held_out(corpus, members)
    for name, training in corpora.items():
        training.save(getattr(run.output, f"{name}_corpus"))
    for name, queries, answers in samples(corpus, members, corpora, run.params.seed):
        store.save(queries, getattr(run.output, f"{name}_queries"), corpus.origin)
        store.save(answers, getattr(run.output, f"{name}_answers"), corpus.origin)

"""Find the candidates of the training queries, and their features."""

import polars as pl

from segue.data import store
from segue.data.corpus import Corpus
from segue.hybrids.ranker.examples import build_examples
from segue.pipeline.job import job

with job() as run:
    corpus, masks = Corpus.load(run.input.corpus), pl.read_parquet(run.input.masks, glob=False)
    examples = build_examples(corpus, masks, most_followers=run.params.most_followers, **run.params.settings)
    store.save(examples, run.output.examples, corpus.origin, run.params.settings)

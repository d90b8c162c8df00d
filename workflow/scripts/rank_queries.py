"""Rank one shard of queries with a fitted method, and fill short lists."""

from segue.data import store
from segue.data.corpus import Corpus
from segue.data.queries import Queries
from segue.data.ranking import DEPTH
from segue.hybrids.fill import filled
from segue.models.model import Model
from segue.models.popularity import Popularity
from segue.pipeline.job import job

with job() as run:
    corpus = Corpus.load(run.input.corpus)
    queries = store.load(run.input.queries, Queries, corpus.origin).shard(run.wildcards.shard)
    model = store.load(run.input.model, Model, corpus.origin)
    store.save(filled(model.rank(queries, DEPTH), queries, Popularity.fit(corpus)), run.output.ranking, corpus.origin)

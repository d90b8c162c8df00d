"""Rank one shard of queries with a fitted method, and fill short lists."""

from segue.answering import answer
from segue.classes import package_of
from segue.data import store
from segue.data.corpus import Corpus
from segue.data.queries import Queries
from segue.data.ranking import DEPTH
from segue.models.model import Model
from segue.models.popularity import Popularity
from segue.pipeline.job import job

with job() as run:
    corpus = Corpus.load(run.input.corpus)
    queries = store.load(run.input.queries, Queries, corpus.origin).shard(run.wildcards.shard)
    store.check_fitted_to(run.input.model, corpus.origin)
    model = store.load(run.input.model, Model, corpus.origin, trust=[package_of(run.params.code)])
    store.save(answer(model, queries, DEPTH, Popularity.fit(corpus)), run.output.ranking, corpus.origin)

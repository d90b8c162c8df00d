"""Rank one shard of queries with the learned ranker, or with its stand-in."""

from segue.data import store
from segue.data.corpus import Corpus
from segue.data.queries import Queries
from segue.data.ranking import DEPTH, Ranking
from segue.hybrids.fill import filled
from segue.hybrids.ranker.ranker import Ranker
from segue.hybrids.weighted import Weighted
from segue.models.popularity import Popularity
from segue.pipeline.job import job

with job() as run:
    corpus = Corpus.load(run.input.corpus)
    queries = store.load(run.input.queries, Queries, corpus.origin).shard(run.wildcards.shard)
    if run.input.fallback:
        ranking = store.load(run.input.model, Weighted).combine(queries, Ranking.load_methods([run.input.fallback]))
    else:
        ranking = filled(
            store.load(run.input.model, Ranker, corpus.origin).rank(queries, DEPTH), queries, Popularity.fit(corpus)
        )
    store.save(ranking, run.output.ranking, corpus.origin)

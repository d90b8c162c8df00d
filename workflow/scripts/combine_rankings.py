"""Combine one shard of the rankings of a hybrid's parts."""

from segue.answering import combined
from segue.classes import package_of
from segue.data import store
from segue.data.queries import Queries
from segue.data.ranking import Ranking
from segue.hybrids.hybrid import Hybrid
from segue.pipeline.job import job

with job() as run:
    origin = store.origin_of(run.input.parts[0])
    queries = store.load(run.input.queries, Queries, origin).shard(run.wildcards.shard)
    parts = Ranking.load_methods(run.input.parts)
    # A hybrid serves every corpus of the folder, also one that numbers its tracks otherwise.
    hybrid = store.load(run.input.hybrid, Hybrid, trust=[package_of(run.params.code)])
    store.save(combined(hybrid, queries, parts), run.output.ranking, origin)

"""Save a hybrid's parts and weights, which the rules and the library then both read."""

from segue.contract import make_hybrid
from segue.data import store
from segue.pipeline.job import job

with job() as run:
    hybrid = make_hybrid(run.params.code, run.params.settings)
    store.save(hybrid, run.output.hybrid, store.origin_of(run.input.corpus), run.params.settings)

"""Train the ranker's network without one group of features."""

from segue.data import store
from segue.hybrids.ranker.examples import Examples
from segue.hybrids.ranker.training import train
from segue.pipeline.job import job

with job() as run:
    network = train(store.load(run.input.examples, Examples), **run.params.training, dropped=[run.wildcards.group])
    store.save(network, run.output.network, store.origin_of(run.input.examples), run.params.training)

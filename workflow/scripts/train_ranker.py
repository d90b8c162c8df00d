"""Describe the ranker's training queries, and train its weights on them."""

from segue.data import store
from segue.data.corpus import Corpus
from segue.pipeline.job import job
from segue.ranker.fitting import learn, stored_inputs
from segue.ranker.settings import RankerSettings

with job() as run:
    corpus, settings = Corpus.load(run.input.corpus), RankerSettings(**run.params.settings)
    learnt = learn(corpus, settings, *stored_inputs(run.input.networks, run.input.tables, corpus))
    store.save(learnt, run.output.weights, corpus.origin, run.params.settings)

"""Index a corpus for the ranker, and join that with trained weights."""

from segue.data import store
from segue.data.corpus import Corpus
from segue.pipeline.job import job
from segue.ranker.fitting import Learnt, stored_inputs
from segue.ranker.ranker import Ranker
from segue.ranker.settings import RankerSettings

with job() as run:
    corpus, settings = Corpus.load(run.input.corpus), RankerSettings(**run.params.settings)
    learnt = store.load(run.input.weights, Learnt, corpus.origin)
    ranker = Ranker.of(corpus, settings, learnt, *stored_inputs(run.input.networks, run.input.tables, corpus))
    store.save(ranker, run.output.model, corpus.origin, run.params.settings)

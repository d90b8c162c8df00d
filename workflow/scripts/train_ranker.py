"""Train the ranker, and save it with the index of its whole corpus; or, without examples, its stand-in."""

from segue.data import store
from segue.data.corpus import Corpus
from segue.hybrids.ranker.examples import Examples
from segue.hybrids.ranker.index import Index
from segue.hybrids.ranker.ranker import Ranker
from segue.hybrids.ranker.training import train
from segue.hybrids.weighted import Weighted
from segue.pipeline.job import job

with job() as run:
    corpus, params = Corpus.load(run.input.corpus), run.params
    ranker: Ranker | Weighted = Weighted({params.fallback: 1})
    if run.input.examples:
        network = train(store.load(run.input.examples, Examples, corpus.origin), **params.training)
        ranker = Ranker(Index.of(corpus, params.most_followers), network, **params.ranking)
    store.save(ranker, run.output.model, corpus.origin, params.training | params.ranking)

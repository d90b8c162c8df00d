"""Fit one of the ranker's networks, without the playlists whose training queries it will describe."""

from segue.data import store
from segue.data.corpus import Corpus
from segue.pipeline.job import job
from segue.ranker.fitting import fit_network
from segue.ranker.settings import RankerSettings

with job() as run:
    corpus, settings = Corpus.load(run.input.corpus), RankerSettings(**run.params.settings)
    network = fit_network(corpus, settings, int(run.wildcards.network))
    store.save(network, run.output.network, corpus.origin, run.params.settings)

"""Fit one method to one corpus."""

import json

from segue.contract import fit_model
from segue.data import store
from segue.data.corpus import Corpus
from segue.pipeline.job import job

with job() as run:
    corpus = Corpus.load(run.input.corpus)
    settings = run.params.settings | (json.loads(run.input.found.read_bytes())["settings"] if run.input.found else {})
    model = fit_model(run.params.code, corpus, settings)
    store.save(model, run.output.model, corpus.origin, settings)

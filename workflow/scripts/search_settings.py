"""Search one method's settings on LARGE1."""

import json

from segue.data import store
from segue.data.corpus import Corpus
from segue.data.masking import Answers
from segue.data.queries import Queries
from segue.hybrids.search import search
from segue.pipeline.job import job

with job() as run:
    corpus, params = Corpus.load(run.input.corpus), run.params
    queries, answers = (
        store.load(run.input.queries, Queries, corpus.origin),
        store.load(run.input.answers, Answers, corpus.origin),
    )
    found = search(
        params.code,
        params.settings,
        params.ranges,
        corpus,
        queries,
        answers.hidden,
        params.trials,
        params.seed,
        params.measure,
    )
    run.output.found.write_text(json.dumps(found | {"synthetic": corpus.origin.synthetic}, indent=1))

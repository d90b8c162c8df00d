"""Say what the ranker learnt from, and measure how many of LARGE2's hidden tracks it gets to see."""

import json

from segue.data import store
from segue.data.masking import Answers
from segue.data.queries import Queries
from segue.pipeline.job import job
from segue.ranker.ranker import Ranker
from segue.ranker.recall import facts

with job() as run:
    ranker = store.load(run.input.model, Ranker, origin := store.origin_of(run.input.queries))
    found = facts(ranker, store.load(run.input.queries, Queries), store.load(run.input.answers, Answers))
    run.output.facts.write_text(json.dumps(found | {"synthetic": origin.synthetic}, indent=1))

"""Measure how many of LARGE2's hidden tracks the ranker gets to see."""

import json

from segue.data import store
from segue.data.masking import Answers
from segue.data.queries import Queries
from segue.hybrids.ranker.ranker import Ranker
from segue.hybrids.ranker.recall import candidate_recall
from segue.pipeline.job import job

with job() as run:
    facts = json.loads(run.input.verdict.read_bytes())
    if facts["trained"]:
        ranker = store.load(run.input.model, Ranker, store.origin_of(run.input.queries))
        recall = candidate_recall(
            ranker, store.load(run.input.queries, Queries), store.load(run.input.answers, Answers)
        )
        facts |= {"candidates": ranker.candidates, "candidate_recall": recall}
    run.output.facts.write_text(json.dumps(facts, indent=1))

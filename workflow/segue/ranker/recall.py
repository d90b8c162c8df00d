"""How much the ranker gets to see."""

from typing import Any

from segue.data.masking import Answers
from segue.data.queries import Queries
from segue.evaluation.comparison import OVERALL
from segue.evaluation.metrics import hits
from segue.ranker.ranker import Ranker


def facts(ranker: Ranker, queries: Queries, answers: Answers) -> dict[str, Any]:
    learnt = ranker.learnt
    if learnt.weights is None:
        return {"trained": False, "queries": 0, "reason": learnt.reason}
    sizes = {"queries": learnt.queries, "candidates": ranker.describer.candidates}
    return {"trained": True, **sizes, "candidate_recall": candidate_recall(ranker, queries, answers)}


def candidate_recall(ranker: Ranker, queries: Queries, answers: Answers) -> dict[str, Any]:
    """The share of the hidden tracks that are candidates, by category and overall."""
    candidates = ranker.candidates(queries).tracks
    shares = answers.masks.select(
        "category", recall=hits(candidates, answers.hidden).sum(axis=1) / answers.hidden.lengths
    )
    means = shares.group_by("category", maintain_order=True).mean()
    return dict(means.iter_rows()) | {OVERALL: means["recall"].mean()}

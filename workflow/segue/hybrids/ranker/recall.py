"""How much the ranker gets to see."""

from typing import Any

import numpy as np

from segue.data.masking import Answers
from segue.data.queries import Queries
from segue.evaluation.comparison import OVERALL
from segue.evaluation.metrics import hits
from segue.hybrids.ranker.ranker import Ranker


def candidate_recall(ranker: Ranker, queries: Queries, answers: Answers) -> dict[str, Any]:
    """The share of the hidden tracks that are candidates, by category and overall."""
    candidates = np.concatenate(ranker.each_batch(queries, lambda described: described.tracks))
    shares = answers.masks.select(
        "category", recall=hits(candidates, answers.hidden).sum(axis=1) / answers.hidden.lengths
    )
    means = shares.group_by("category", maintain_order=True).mean()
    return dict(means.iter_rows()) | {OVERALL: means["recall"].mean()}

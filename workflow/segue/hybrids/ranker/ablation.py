"""What each group of features, and the candidates, contribute."""

from typing import Any

import numpy as np
import polars as pl

from segue.data.corpus import Corpus
from segue.data.masking import Answers
from segue.data.queries import Queries
from segue.data.ranking import DEPTH, Ranking
from segue.evaluation.comparison import OVERALL, differences
from segue.evaluation.metrics import hits
from segue.evaluation.tables import playlist_scores
from segue.hybrids.ranker.features import CONTEXT, TRACK_FEATURES
from segue.hybrids.ranker.ranker import Ranker

GROUPS = sorted({name.partition(".")[0] for name in TRACK_FEATURES + CONTEXT})
WHOLE = "nothing"


def ablation(rankers: dict[str, Ranker], queries: Queries, answers: Answers, corpus: Corpus) -> pl.DataFrame:
    """Each ranker's paired difference from the one `without` nothing. All share their candidates."""
    batches = rankers[WHOLE].each_batch(
        queries, lambda described: [ranker.order(described, DEPTH) for ranker in rankers.values()]
    )
    rankings = {name: Ranking.concat(own) for name, own in zip(rankers, zip(*batches, strict=True), strict=True)}
    gaps = differences(playlist_scores(rankings, queries, answers, corpus)).filter(against=WHOLE, category=OVERALL)
    return gaps.select(
        pl.col("method").alias("without"), "metric", "playlists", pl.col("mean").alias("difference"), "interval"
    )


def candidate_recall(ranker: Ranker, queries: Queries, answers: Answers) -> dict[str, Any]:
    """The share of the hidden tracks that are candidates, by category and overall."""
    candidates = np.concatenate(ranker.each_batch(queries, lambda described: described.tracks))
    shares = answers.masks.select(
        "category", recall=hits(candidates, answers.hidden).sum(axis=1) / answers.hidden.lengths
    )
    means = shares.group_by("category", maintain_order=True).mean()
    return dict(means.iter_rows()) | {OVERALL: means["recall"].mean()}

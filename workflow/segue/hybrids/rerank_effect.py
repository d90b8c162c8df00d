"""What META-RERANK changes, measured."""

from dataclasses import replace
from typing import Any

import numpy as np

from segue.data.corpus import Corpus
from segue.data.masking import Answers
from segue.data.queries import Queries
from segue.data.ranking import Ranking
from segue.evaluation.comparison import OVERALL, differences
from segue.evaluation.tables import playlist_scores
from segue.hybrids.meta_rerank import PUBLISHED_THRESHOLD, MetaRerank


def effect(reranker: MetaRerank, base: Ranking, queries: Queries, answers: Answers, corpus: Corpus) -> dict[str, Any]:
    thresholds = {"tuned": reranker.threshold, "published": PUBLISHED_THRESHOLD}
    rankings = {
        name: replace(reranker, threshold=value).combine(queries, {reranker.base: base})
        for name, value in thresholds.items()
    }
    gaps = differences(playlist_scores(rankings | {"base": base}, queries, answers, corpus)).filter(
        against="base", category=OVERALL
    )
    rows = []
    for name, value in thresholds.items():
        changed = (rankings[name].tracks != base.tracks).any(axis=1)
        row = {"name": name, "threshold": value, "changed_share": changed.sum() / max(len(changed), 1)}
        for metric in ("ndcg", "clicks"):
            gap = gaps.filter(method=name, metric=metric)
            row |= {f"{metric}_difference": gap["mean"].first(), f"{metric}_interval": gap["interval"].first()}
        rows.append(row)
    return {
        "base": reranker.base,
        "coverage_tracks": np.average(reranker.known),
        "coverage_entries": np.average(reranker.known, weights=corpus.track_counts),
        "thresholds": rows,
        "synthetic": corpus.origin.synthetic,
    }

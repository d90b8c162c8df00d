"""META-RERANK: favour tracks that sound like the seeds, where the seeds sound alike (equation 5)."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Annotated

import numpy as np
import polars as pl
from pydantic import Field

from segue.data.queries import Queries
from segue.data.ranking import Ranking
from segue.data.rows import Flags, Floats, Rows
from segue.evaluation.metrics import hit_ranks, hits, merit
from segue.settings import PARTS, Amount, BaseSettings
from segue.sources.keys import NEEDED_FEATURES

PUBLISHED_THRESHOLD = 0.15


@dataclass(frozen=True)
class MetaRerank:
    """`features` is tracks by NEEDED_FEATURES, each scaled to 0-1. Only the `known` tracks have all of them."""

    base: str
    features: Floats
    known: Flags
    threshold: float

    class Settings(BaseSettings):
        base: Annotated[str, PARTS] = "switch"
        """The method whose lists are re-ranked by audio features."""
        thresholds: Annotated[list[Amount], Field(min_length=1)] = [0.05, 0.075, 0.1, 0.125, 0.15, 0.2, 0.3]
        """Limits on the spread of the seeds' features. The best on LARGE1 serves."""

    @staticmethod
    def of(base: str, table: pl.DataFrame, track_count: int) -> MetaRerank:
        table = table.select("track", *NEEDED_FEATURES).fill_nan(None).drop_nulls()
        each = pl.col(NEEDED_FEATURES)
        features, known = np.zeros((track_count, len(NEEDED_FEATURES)), np.float32), np.zeros(track_count, bool)
        features[table["track"]] = table.select(((each - each.min()) / (each.max() - each.min())).fill_nan(0.5))
        known[table["track"]] = True
        return MetaRerank(base, features, known, PUBLISHED_THRESHOLD)

    @property
    def parts(self) -> list[str]:
        return [self.base]

    def combine(self, queries: Queries, rankings: Mapping[str, Ranking]) -> Ranking:
        base, (means, spreads) = rankings[self.base].scaled(), self._seed_sounds(queries)
        known = self.known[base.tracks] & (base.tracks >= 0)
        sounds = self.features[base.tracks]
        norms = np.linalg.norm(sounds, axis=2) * np.linalg.norm(means, axis=1, keepdims=True)
        cosines = (sounds * means[:, None]).sum(axis=2) / np.maximum(norms, 1e-12)
        # Having features must be no boost in itself, so a track without them counts as its list's average.
        typical = (cosines * known).sum(axis=1, keepdims=True) / np.maximum(known.sum(axis=1, keepdims=True), 1)
        similarities = np.where(known, cosines, typical) * (spreads < self.threshold)[:, None]
        scores = (base.scores * (1 + similarities)).astype(np.float32)
        order = np.argsort(-scores, axis=1, kind="stable")
        return Ranking(np.take_along_axis(base.tracks, order, 1), np.take_along_axis(scores, order, 1))

    def tuned(
        self, thresholds: Sequence[float], queries: Queries, hidden: Rows, base: Ranking, measure: str = "ndcg"
    ) -> MetaRerank:
        """With the threshold that gives the best `measure`, the first of equals."""

        def total(choice: MetaRerank) -> float:
            found = hits(choice.combine(queries, {self.base: base}).tracks, hidden)
            return float(merit(measure, hit_ranks(found), hidden.lengths).sum())

        return max((replace(self, threshold=threshold) for threshold in thresholds), key=total)

    def _seed_sounds(self, queries: Queries) -> tuple[Floats, Floats]:
        """The mean of each query's seeds, and their mean standard deviation: infinite with fewer than two."""
        seeds = queries.seed_sets.keep(self.known[queries.seed_sets.ids])
        sizes, values = seeds.lengths[:, None], self.features[seeds.ids].T
        means = np.column_stack([seeds.sums(value) for value in values]) / np.maximum(sizes, 1)
        squares = np.column_stack([seeds.sums(gap**2) for gap in values - means[seeds.owners].T])
        return means, np.where(seeds.lengths > 1, np.sqrt(squares / np.maximum(sizes - 1, 1)).mean(axis=1), np.inf)

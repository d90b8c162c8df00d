"""A weighted hybrid with its own weights for each number of seeds (section 4)."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Annotated

import numpy as np
from pydantic import Field

from segue.data.queries import Queries
from segue.data.ranking import Ranking
from segue.data.rows import Flags, Floats, Ints
from segue.hybrids.weighted import blend
from segue.settings import PARTS, Amount, BaseSettings, Count

SEED_COUNTS = (0, 1, 5, 10, 25, 100)
# A query takes the weights of the nearest count above, on a log scale.
BOUNDS = (1, 3, 8, 16, 50)
POWER = 0.65


@dataclass(frozen=True)
class Tuned:
    """`weights` is SEED_COUNTS by parts. The parts marked `by_title` count only where there is a title."""

    parts: list[str]
    by_title: Flags
    weights: Floats

    class Settings(BaseSettings):
        parts: Annotated[list[str], PARTS, Field(min_length=1)] = [
            "idf_knn",
            "item_cf",
            "s_knn",
            "als_mf",
            "bpr_mf",
            "string_match",
            "title_mf",
        ]
        """The methods whose weights are searched on LARGE1, for each number of seeds."""
        evaluations: Count = 150
        """Weightings tried for each number of seeds."""
        caution: Amount = 2.0
        """How firmly a small sample is held to the weights that suit all numbers of seeds."""

    def combine(self, queries: Queries, rankings: Mapping[str, Ranking]) -> Ranking:
        weights = self.weights[seed_groups(queries)] * usable(queries, self.by_title)
        weights[~weights.any(axis=1), 0] = 1
        return blend([lifted(rankings[part]) for part in self.parts], weights)


def lifted(ranking: Ranking) -> Ranking:
    """Scores scaled to 0-1 and raised to a power below 1, or else a list's few top tracks would drown its rest."""
    return Ranking(ranking.tracks, ranking.scaled().scores ** np.float32(POWER))


def seed_groups(queries: Queries) -> Ints:
    return np.searchsorted(BOUNDS, queries.seed_sets.lengths, "right")


def usable(queries: Queries, by_title: Flags) -> Flags:
    """Queries by parts: whether the part has anything to go on."""
    return np.where(by_title, queries.titled[:, None], queries.seed_sets.lengths[:, None] > 0)

"""A weighted hybrid with its own weights for each number of seeds (section 4)."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Annotated

import numpy as np
from pydantic import Field

from segue.data.queries import Queries
from segue.data.ranking import Ranking
from segue.data.rows import Flags, Floats, Ints
from segue.data.vectors import unit
from segue.hybrids.weighted import blend
from segue.settings import PARTS, Amount, BaseSettings, Count

SEED_COUNTS = (0, 1, 5, 10, 25, 100)
# A query takes the weights of the nearest of those counts, on a log scale.
BOUNDS = (1, 3, 8, 16, 50)
# Weights that release 0.1.0 stored were searched on min-max scaled scores raised to this power.
FORMER_POWER = np.float32(0.65)


@dataclass(frozen=True)
class Tuned:
    """`weights` is SEED_COUNTS by parts. The parts marked `by_title` count only where there is a title."""

    parts: list[str]
    by_title: Flags
    weights: Floats
    unit_lists: bool = False

    ADDED_LATER = ("unit_lists",)

    class Settings(BaseSettings):
        parts: Annotated[list[str], PARTS, Field(min_length=1)] = [
            "idf_knn",
            "item_cf",
            "s_knn",
            "als_mf",
            "bpr_mf",
            "rp3beta",
            "ials",
            "neural",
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
        scale = unit_scaled if self.unit_lists else _formerly_scaled
        return blend([scale(rankings[part]) for part in self.parts], weights)


def unit_scaled(ranking: Ranking) -> Ranking:
    """Each list's scores, less its lowest, as a vector of length 1.

    A list that is sure of a few tracks thus keeps them on top, and a flat one fills the ranks below them.
    """
    return Ranking(ranking.tracks, unit(ranking.scaled().scores))


def _formerly_scaled(ranking: Ranking) -> Ranking:
    return Ranking(ranking.tracks, ranking.scaled().scores ** FORMER_POWER)


def seed_groups(queries: Queries) -> Ints:
    return np.searchsorted(BOUNDS, queries.seed_sets.lengths, "right")


def usable(queries: Queries, by_title: Flags) -> Flags:
    """Queries by parts: whether the part has anything to go on."""
    return np.where(by_title, queries.titled[:, None], queries.seed_sets.lengths[:, None] > 0)

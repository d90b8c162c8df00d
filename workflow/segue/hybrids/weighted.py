"""The weighted hybrid: a sum of min-max scaled scores (section 3.3)."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np

from segue.data.queries import Queries
from segue.data.ranking import Ranking
from segue.data.rows import Floats, Rows
from segue.models.kernel import top_product


@dataclass(frozen=True)
class Weighted:
    weights: dict[str, float]

    @property
    def parts(self) -> list[str]:
        return sorted(self.weights)

    def combine(self, queries: Queries, rankings: Mapping[str, Ranking]) -> Ranking:
        weights = np.tile([self.weights[part] for part in self.parts], (len(queries), 1))
        return blend([rankings[part].scaled() for part in self.parts], weights)


def blend(rankings: Sequence[Ranking], weights: Floats) -> Ranking:
    """The weighted sum of the scores. `weights` is queries by rankings; a ranking of weight 0 adds no tracks."""
    lists = Ranking.concat(rankings)
    query, part = np.nonzero(weights)
    mix = Rows.of(
        np.count_nonzero(weights, axis=1), part * len(weights) + query, len(lists.tracks), weights[query, part]
    )
    depth = lists.tracks.shape[1]
    return Ranking.of_rows(top_product(mix, lists.rows(lists.tracks.max(initial=0) + 1), depth), depth)

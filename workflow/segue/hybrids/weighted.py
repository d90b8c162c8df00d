"""The weighted hybrid: a sum of min-max scaled scores (section 3.3)."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Annotated

import numpy as np

from segue.data.queries import Queries
from segue.data.ranking import Ranking
from segue.data.rows import Floats, Rows
from segue.models.kernel import top_product
from segue.settings import PARTS, Amount, BaseSettings


@dataclass(frozen=True)
class Weighted:
    weights: dict[str, float]

    class Settings(BaseSettings):
        weights: Annotated[dict[str, Amount], PARTS] = {"idf_knn": 0.4, "item_cf": 0.3, "s_knn": 0.2, "als_mf": 0.1}
        """Each part's weight. A part of weight 0 is not fitted."""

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

"""The switching hybrid: titles without seeds, both with one seed, tracks otherwise (section 3.3)."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Annotated

import numpy as np

from segue.data.queries import Queries
from segue.data.ranking import Ranking
from segue.hybrids.weighted import blend
from segue.settings import PARTS, BaseSettings, Share


@dataclass(frozen=True)
class Switch:
    """`titles` is None on a corpus without titles. `one_seed` is the share of `tracks` beside a title."""

    tracks: str
    titles: str | None
    one_seed: float

    class Settings(BaseSettings):
        tracks: Annotated[str, PARTS] = "weighted_tracks"
        """The part that ranks by the seeds."""
        titles: Annotated[str, PARTS] = "weighted_titles"
        """The part that ranks by the title."""
        one_seed: Share = 0.7
        """The share of `tracks` when there is a title and one seed."""

    @property
    def parts(self) -> list[str]:
        return [self.tracks, self.titles] if self.titles else [self.tracks]

    def combine(self, queries: Queries, rankings: Mapping[str, Ranking]) -> Ranking:
        if not self.titles:
            return rankings[self.tracks]
        seeds = queries.seed_sets.lengths
        share = np.select([~queries.titled, seeds == 0, seeds == 1], [1, 0, self.one_seed], 1)
        parts = [rankings[part].scaled() for part in (self.tracks, self.titles)]
        return blend(parts, np.column_stack([share, 1 - share]))

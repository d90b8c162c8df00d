"""The best tracks of each query."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import groupby
from pathlib import Path

import numpy as np

from segue.data import store
from segue.data.rows import Floats, Ints, Rows

# The challenge asks for this many tracks, and hybrids scale their parts' scores over as many.
DEPTH = 500


@dataclass(frozen=True)
class Ranking:
    """Queries by ranks, best first. A list that is short ends in tracks of -1 with scores of 0."""

    tracks: Ints
    scores: Floats

    @staticmethod
    def of_rows(rows: Rows, n: int) -> Ranking:
        """From rows that are sorted already, and no longer than `n`."""
        tracks, scores = np.full((rows.height, n), -1, np.int32), np.zeros((rows.height, n), np.float32)
        held = np.arange(n) < rows.lengths[:, None]
        tracks[held], scores[held] = rows.ids, rows.weights
        return Ranking(tracks, scores)

    @staticmethod
    def empty(n: int) -> Ranking:
        """For no queries."""
        return Ranking(np.empty((0, n), np.int32), np.empty((0, n), np.float32))

    @staticmethod
    def concat(rankings: Sequence[Ranking]) -> Ranking:
        return Ranking(np.concatenate([r.tracks for r in rankings]), np.concatenate([r.scores for r in rankings]))

    @staticmethod
    def load(shards: Sequence[Path]) -> Ranking:
        return Ranking.concat([store.load(shard, Ranking, store.origin_of(shards[0])) for shard in shards])

    @staticmethod
    def load_methods(shards: Sequence[Path]) -> dict[str, Ranking]:
        """By method, from folders named METHOD/SHARD."""
        return {method: Ranking.load(list(own)) for method, own in groupby(shards, lambda shard: shard.parent.name)}

    def rows(self, width: int) -> Rows:
        held = self.tracks >= 0
        return Rows.of(held.sum(axis=1), self.tracks[held], width, self.scores[held])

    def take(self, queries: Ints) -> Ranking:
        return Ranking(self.tracks[queries], self.scores[queries])

    def head(self, n: int) -> Ranking:
        return Ranking(self.tracks[:, :n], self.scores[:, :n])

    def scaled(self) -> Ranking:
        """Each list's scores min-max scaled to 0-1; a list of equal scores gets 1."""
        held = self.tracks >= 0
        highest = self.scores[:, :1]
        lowest = np.where(held, self.scores, highest).min(axis=1, keepdims=True)
        scores = np.divide(
            self.scores - lowest, highest - lowest, out=np.ones_like(self.scores), where=highest > lowest
        )
        return Ranking(self.tracks, np.where(held, scores, np.float32(0)))

"""The learned ranker, `main`."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Annotated, TypeVar

import numpy as np
from pydantic import Field
from threadpoolctl import ThreadpoolController

from segue.compiled import in_batches
from segue.data.queries import Queries
from segue.data.ranking import Ranking
from segue.data.rows import Floats, Ints, Rows
from segue.hybrids.ranker.features import Described, describe
from segue.hybrids.ranker.index import Index
from segue.hybrids.ranker.network import Network
from segue.settings import Amount, BaseSettings, Count, Positive, Whole

Result = TypeVar("Result")

BATCH = 32
BLAS = ThreadpoolController()
# The artist bonus fades for tracks less likely than this.
LIKELY = 0.05


@dataclass(frozen=True)
class Ranker:
    """A track scores its chance of being hidden. An artist's best track also gets `artist_bonus` times the artist's."""

    index: Index
    network: Network
    neighbours: int
    candidates: int
    artist_bonus: float

    class Settings(BaseSettings):
        neighbours: Count = 1200
        """Playlists that a query's candidates and features come from."""
        candidates: Annotated[int, Field(ge=500)] = 2000
        """Tracks that are scored for each query."""
        queries: Annotated[int, Field(ge=100)] = 40000
        """Queries to train on, if the corpus gives so many."""
        fewest_playlists: Annotated[int, Field(ge=20)] = 300
        """With fewer to train on, main is `tuned`."""
        units: Annotated[int, Field(ge=2)] = 96
        """The width of the network."""
        epochs: Count = 4
        """Passes over the training queries."""
        learning_rate: Positive = 0.003
        """The largest step size."""
        weight_decay: Amount = 0.05
        """AdamW's weight decay."""
        artist_bonus: Amount = 0.075
        """Lifts the best track of each likely artist; 0 ranks by a track's own chance."""
        seed: Whole = 0
        """Seeds the fit."""

    def rank(self, queries: Queries, n: int) -> Ranking:
        return Ranking.concat(self.each_batch(queries, lambda described: self.order(described, n)))

    def each_batch(self, queries: Queries, work: Callable[[Described], Result]) -> list[Result]:
        """Features are too large to keep, so `work` sees them a batch at a time."""

        def batch(start: int, stop: int) -> Result:
            return work(describe(self.index, queries.take(np.arange(start, stop)), self.neighbours, self.candidates))

        with BLAS.limit(limits=1, user_api="blas"):
            return in_batches(batch, len(queries), BATCH, "ranking")

    def order(self, described: Described, n: int) -> Ranking:
        chances = self.network.chances(described.features, described.context)
        tracks, track_chances, artist_chances = _sorted(
            chances[..., 0], described.tracks, chances[..., 0], chances[..., 1]
        )
        artists = self.index.track_artists[tracks] + np.arange(len(tracks))[:, None] * self.index.artist_tracks.height
        leads = np.zeros(tracks.shape, bool)
        leads.flat[np.unique(artists, return_index=True)[1]] = True
        scores = track_chances + self.artist_bonus * leads * artist_chances * np.minimum(1, track_chances / LIKELY)
        tracks, scores = (values[:, :n] for values in _sorted(scores, tracks, scores))
        return Ranking.of_rows(Rows.of((tracks >= 0).sum(axis=1), tracks[tracks >= 0], 0, scores[tracks >= 0]), n)


def _sorted(scores: Floats, tracks: Ints, *others: Floats) -> list[np.ndarray]:
    order = np.argsort(np.where(tracks >= 0, -scores, np.inf), axis=1, kind="stable")
    return [np.take_along_axis(values, order, 1) for values in (tracks, *others)]

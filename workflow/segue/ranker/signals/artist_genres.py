"""How well the genres of the candidate's artist fit the playlist. An artist is the tf-idf vector of their genres.

genres         ln(1 + how many the artist has)
with_seeds     the cosine with the sum of the vectors of the seeds' artists, each times its count
with_late      the same, each times its weight `near`
with_support   the same for the supported tracks' artists, each times their support, which needs no seeds
"""

from dataclasses import dataclass
from typing import Self

import numpy as np

from segue.data.rows import Floats, Rows
from segue.ranker.batch import Batch, Features
from segue.ranker.index import Space
from segue.ranker.loops import expanded, matches
from segue.ranker.signal import Material, Signal


@dataclass(frozen=True)
class ArtistGenres(Signal):
    """`genres` has a row for each artist."""

    genres: Space

    OUTSIDE_DATA = True

    @classmethod
    def fit(cls, material: Material) -> Self:
        pairs = material.tables["artist_genres"].explode("genres").drop_nulls()
        genres = pairs["genres"].rank("dense").to_numpy().astype(np.int32) - 1
        height, width = material.index.artists.tracks.height, genres.max(initial=0) + 1
        return cls(Space.of(Rows.of_pairs(pairs["artist"].to_numpy(), genres, height, width)))

    def describe(self, batch: Batch) -> Features:
        artists, seeds = batch.index.artists.beside(batch.candidates), batch.seeds.artists
        starts = self.genres.rows.starts
        values = {
            "genres": np.log1p(starts[artists.ids + 1] - starts[artists.ids]),
            "with_seeds": self._cosines(artists, seeds.rows.weighted(seeds.weights["count"])),
            "with_late": self._cosines(artists, seeds.rows.weighted(seeds.weights["near"])),
            "with_support": self._cosines(artists, batch.index.artists.summed(batch.support)),
        }
        return Features(values, {})

    def _cosines(self, artists: Rows, others: Rows) -> Floats:
        """Beside `artists`, each one's cosine with the weighted sum of the same query's `others`."""
        space = self.genres
        weighted = others.weighted(others.shares() * space.scales[others.ids])
        profile = expanded(weighted, space.rows, space.rows.width).summed()
        values = space.query_vectors(profile, profile.weights)
        return matches(artists, space.rows, profile).by_neighbour(values) * space.scales[artists.ids]

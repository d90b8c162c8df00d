"""How the candidate sounds beside the playlist. Each audio feature is standardised over the tracks that have it.

A track without audio features takes the mean of its artist's tracks that have them, or else of all.

    known, estimated   whether it has its own, and whether it has its own or its artist's
    NAME               for each audio feature, its distance from the mean of the seeds
    from_seeds         the root mean square of those distances
    from_support       the same from the mean of the supported tracks, weighted by support, which needs no seeds

Of the query: `estimated` is that share of its seeds, and `spread` their root mean square distance from their mean.
"""

from dataclasses import dataclass
from typing import Self

import numpy as np
import polars as pl

from segue.data.rows import Flags, Floats, Rows
from segue.data.vectors import pooled
from segue.ranker.batch import Batch, Features
from segue.ranker.signal import Material, Signal

NAMES = ("energy", "loudness", "tempo", "danceability", "speechiness", "acousticness", "instrumentalness", "valence")


@dataclass(frozen=True)
class AudioFeatures(Signal):
    """`sounds` is tracks by NAMES."""

    sounds: Floats
    known: Flags
    estimated: Flags

    OUTSIDE_DATA = True

    @classmethod
    def fit(cls, material: Material) -> Self:
        table, artists = material.tables["audio_features"], material.index.artists
        each = [pl.col(name).fill_nan(None) if name in table else pl.lit(None, pl.Float32) for name in NAMES]
        scores = [((values - values.mean()) / values.std()).fill_nan(0).fill_null(0) for values in each]
        standard = table.with_columns(**dict(zip(NAMES, scores, strict=True))).select(NAMES).to_numpy()
        sounds, known = np.zeros((len(artists.of_track), len(NAMES)), np.float32), np.zeros(len(artists.of_track), bool)
        sounds[table["track"]], known[table["track"]] = standard, True
        examples = artists.totals(known)
        by_artist = np.column_stack([artists.totals(values) for values in sounds.T]) / np.maximum(examples, 1)[:, None]
        return cls(np.where(known[:, None], sounds, by_artist).astype(np.float32), known, known | (examples > 0))

    def describe(self, batch: Batch) -> Features:
        tracks, owners, seeds = batch.candidates.ids, batch.candidates.owners, batch.seeds.tracks.rows
        usable = seeds.keep(self.estimated[seeds.ids])
        sounds, of_seeds = self.sounds[tracks], self._means(usable.weighted(np.ones(len(usable.ids))))
        of_support = self._means(batch.support.keep(self.estimated[batch.support.ids]))
        distances = np.abs(sounds - of_seeds[owners])
        values = {
            "known": self.known[tracks],
            "estimated": self.estimated[tracks],
            **dict(zip(NAMES, distances.T, strict=True)),
            "from_seeds": np.sqrt(np.mean(distances**2, axis=1)),
            "from_support": np.sqrt(np.mean((sounds - of_support[owners]) ** 2, axis=1)),
        }
        squares = usable.sums(np.mean((self.sounds[usable.ids] - of_seeds[usable.owners]) ** 2, axis=1))
        spread = np.sqrt(squares / np.maximum(usable.lengths, 1))
        return Features(values, {"estimated": usable.lengths / np.maximum(seeds.lengths, 1), "spread": spread})

    def _means(self, tracks: Rows) -> Floats:
        return pooled(tracks.weighted(tracks.shares()), self.sounds)

"""Our embedding: a sum of track and artist vectors, trained so that two parts of a playlist land together."""

from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from segue.data.rows import Floats, Ints, Rows
from segue.data.vectors import pooled, unit
from segue.embeddings.embedding import Material, numbered, standardised, translated
from segue.embeddings.traits import Traits


@dataclass(frozen=True)
class Contrastive:
    """Track `t` adds the rows `track_rows[t]` and `artist_rows[t]` of `vectors`, unless they are -1.

    So a track that is too rare for a vector of its own still counts through its artist.
    """

    track_rows: Ints
    artist_rows: Ints
    vectors: Floats
    traits: Traits | None = None

    ADDED_LATER = ("traits",)

    @staticmethod
    def fit(material: Material, smoothing: float, trait_weight: float, **settings: Any) -> Contrastive:
        from segue.embeddings.contrastive_training import train  # Only fitting needs torch.

        tracks = standardised(material.tracks)
        artists = material.track_artists[material.tracks.rows >= 0]
        credited = np.flatnonzero(artists >= 0)
        # The last row stays -1, for the tracks whose artist is -1.
        rows = numbered(np.bincount(artists[credited], minlength=material.track_artists.max() + 2))
        works = Rows.of_pairs(rows[artists[credited]], credited, rows.max() + 1, len(tracks))
        start = Contrastive(
            material.tracks.rows,
            np.where(rows >= 0, rows + len(tracks), -1)[material.track_artists],
            np.concatenate([unit(tracks.astype(np.float32)), unit(pooled(works, tracks))]),
        )
        counts = np.concatenate([material.tracks.counts, works.sums(material.tracks.counts[works.ids])])
        weights = (smoothing / (smoothing + counts / len(material.training.ids))).astype(np.float32)
        vectors = train(material.training, start.bags, start.vectors, weights, seed=material.seed, **settings)
        traits = Traits.fit(material.training, material.track_artists, trait_weight) if trait_weight else None
        return replace(start, vectors=vectors.astype(np.float16), traits=traits)

    def bags(self, playlists: Rows) -> Rows:
        """Each playlist's rows of `vectors`. An artist weighs the square root of their number of tracks."""
        tracks = translated(playlists, self.track_rows, len(self.vectors)).matrix()
        artists = translated(playlists, self.artist_rows, len(self.vectors)).summed().matrix()
        return Rows.of_matrix(tracks + artists.sqrt())

    def embed(self, playlists: Rows) -> Floats:
        vectors = unit(pooled(self.bags(playlists), self.vectors))
        return self.traits.appended(vectors, playlists) if self.traits else vectors

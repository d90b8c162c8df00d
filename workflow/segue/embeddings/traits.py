"""What a sum of track vectors cannot say of a playlist: how well known its music is, and how often artists repeat."""

from dataclasses import dataclass, replace

import numpy as np

from segue.data.rows import Floats, Ints, Rows
from segue.data.vectors import unit

# A trait becomes an angle, so that the cosine between two playlists falls as their traits differ.
RADIANS_PER_DEVIATION = 0.6
# The deviations are those of the first tracks of a sample of playlists.
SAMPLE_PLAYLISTS, SAMPLE_TRACKS = 10_000, 10
# Added to the share of pairs by one artist before its logarithm: about one pair among ten tracks.
LEAST_SHARE = 0.02
# A trait that varies less, as those of artists do in a corpus without any, is left out.
LEAST_DEVIATION = 1e-4


@dataclass(frozen=True)
class Traits:
    """The counts are of training entries, and lie beside `track_artists`. `scales` turn the traits into angles."""

    track_artists: Ints
    track_counts: Ints
    artist_counts: Ints
    scales: Floats
    weight: float

    @staticmethod
    def fit(training: Rows, track_artists: Ints, weight: float) -> Traits:
        counts = training.column_counts()
        by_artist = np.bincount(track_artists + 1, counts)[track_artists + 1] * (track_artists >= 0)
        traits = Traits(track_artists, counts, by_artist.astype(np.int32), np.empty(0), weight)
        sample = training.take(np.arange(min(SAMPLE_PLAYLISTS, training.height))).first(SAMPLE_TRACKS)
        deviations = traits.values(sample).std(axis=0)
        return replace(
            traits, scales=RADIANS_PER_DEVIATION / np.where(deviations > LEAST_DEVIATION, deviations, np.inf)
        )

    def values(self, playlists: Rows) -> Floats:
        """Each playlist's mean log count of its tracks and of their artists, and its log share of pairs by one artist.

        None depends on the length. Rare tracks are passed over, since the indexed playlists have lost theirs.
        """
        playlists = playlists.keep(self.track_counts[playlists.ids] > 0)
        sizes = np.maximum(playlists.lengths, 1)
        fame = [
            playlists.sums(np.log1p(each[playlists.ids])) / sizes for each in (self.track_counts, self.artist_counts)
        ]
        ids = self.track_artists[playlists.ids]
        artists = playlists._replace(ids=ids, width=int(ids.max(initial=0)) + 1).keep(ids >= 0).summed()
        share = artists.sums(artists.weights * (artists.weights - 1)) / np.maximum(sizes * (sizes - 1), 1)
        return np.column_stack([*fame, np.log(share + LEAST_SHARE)])

    def appended(self, vectors: Floats, playlists: Rows) -> Floats:
        """The playlists' unit vectors with two more dimensions for each trait. A vector of zeros stays one."""
        angles = (self.values(playlists) * self.scales)[:, self.scales > 0]
        circles = np.hstack([np.cos(angles), np.sin(angles)]) * self.weight**0.5 * vectors.any(axis=1, keepdims=True)
        return unit(np.hstack([vectors, circles], dtype=np.float32))

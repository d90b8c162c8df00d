"""The seeds by the candidate's own artist: each of their weights in a `SeedSet`, as a log amount."""

import numpy as np

from segue.data.rows import Rows
from segue.ranker.batch import Batch, Features
from segue.ranker.loops import expanded
from segue.ranker.search import Search
from segue.ranker.signal import Signal

TRACKS_PER_ARTIST, OFFER = 60, 0.5


class OwnArtist(Signal):
    def offer(self, search: Search, most: int) -> Rows:
        """The most played tracks of the seeds' artists, at 0.5 sqrt(the artist's prominence · the track's share)."""
        index, artists = search.index, search.seeds.artists
        tracks = expanded(artists.rows.weighted(artists.prominence()), index.artists.tracks, TRACKS_PER_ARTIST)
        return tracks.weighted(OFFER * np.sqrt(tracks.weights * index.artist_shares[tracks.ids]))

    def describe(self, batch: Batch) -> Features:
        return batch.seed_weights(batch.seeds.artists, batch.index.artists)

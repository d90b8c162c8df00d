"""The seeds on the candidate's own album: each of their weights in a `SeedSet`, as a log amount."""

import numpy as np

from segue.data.rows import Rows
from segue.ranker.batch import Batch, Features
from segue.ranker.loops import expanded
from segue.ranker.search import Search
from segue.ranker.signal import Signal

TRACKS_PER_ALBUM, OFFER = 30, 0.1


class OwnAlbum(Signal):
    def offer(self, search: Search, most: int) -> Rows:
        """The most played tracks of the seeds' albums, at 0.1 sqrt(the album's prominence)."""
        albums = search.seeds.albums
        weights = OFFER * np.sqrt(albums.prominence())
        return expanded(albums.rows.weighted(weights), search.index.albums.tracks, TRACKS_PER_ALBUM)

    def describe(self, batch: Batch) -> Features:
        return batch.seed_weights(batch.seeds.albums, batch.index.albums)

"""How much a track, its artist and its album are played. Each feature is ln(1 + count).

playlists, artist_playlists                     the playlists that hold it, or its artist
ordinary_playlists, artist_ordinary_playlists   those of them that are not much-followed
artist_entries, album_entries                   the sum of `playlists` over its artist's or album's tracks
artist_tracks, album_tracks                     how many of those tracks some playlist holds
"""

import numpy as np

from segue.ranker.batch import Columns
from segue.ranker.facts import TrackFacts
from segue.ranker.signal import Material


class Popularity(TrackFacts):
    @staticmethod
    def facts(material: Material) -> Columns:
        index = material.index
        artists, albums, artist_sets = index.artists, index.albums, index.by_artists.rows
        counts = {
            "playlists": index.counts,
            "ordinary_playlists": material.corpus.playlist_tracks.matrix().T @ index.ordinary,
            "artist_playlists": artist_sets.column_counts()[artists.of_track],
            "artist_ordinary_playlists": (artist_sets.matrix().T @ index.ordinary)[artists.of_track],
            "artist_entries": artists.totals(index.counts),
            "artist_tracks": artists.tracks.lengths[artists.of_track],
            "album_entries": albums.totals(index.counts),
            "album_tracks": albums.tracks.lengths[albums.of_track],
        }
        return {name: np.log1p(values) for name, values in counts.items()}

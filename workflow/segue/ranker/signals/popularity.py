"""How much a track and its artist are played. Each feature is ln(1 + count).

playlists, artist_playlists                     the playlists that hold it, or its artist
ordinary_playlists, artist_ordinary_playlists   those of them that are not much-followed
artist_entries                                  the sum of `playlists` over its artist's tracks
artist_tracks                                   how many of those tracks some playlist holds

Albums have no such features. Where only some playlists name them, a held-out playlist gives its tracks away by theirs.
"""

import numpy as np

from segue.ranker.batch import Columns
from segue.ranker.facts import TrackFacts
from segue.ranker.signal import Material


class Popularity(TrackFacts):
    @staticmethod
    def facts(material: Material) -> Columns:
        index = material.index
        artists, artist_sets = index.artists, index.by_artists.rows
        counts = {
            "playlists": index.counts,
            "ordinary_playlists": material.corpus.playlist_tracks.matrix().T @ index.ordinary,
            "artist_playlists": artist_sets.column_counts()[artists.of_track],
            "artist_ordinary_playlists": (artist_sets.matrix().T @ index.ordinary)[artists.of_track],
            "artist_entries": artists.totals(index.counts),
            "artist_tracks": artists.tracks.lengths[artists.of_track],
        }
        return {name: np.log1p(values) for name, values in counts.items()}

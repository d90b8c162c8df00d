"""Votes by the seeds that lie near hidden positions: the last ones, or those beside a gap.

tracks    a tally of the squared cosine by tracks, a seed's term frequency being near + far / 2
artists   a tally of the squared cosine by artists, at a frequency of sqrt(near), also for the artist
"""

import numpy as np

from segue.ranker.batch import Batch, Features
from segue.ranker.loops import matches
from segue.ranker.signal import Signal


class Recent(Signal):
    def describe(self, batch: Batch) -> Features:
        tracks, artists, space = batch.seeds.tracks, batch.seeds.artists, batch.index.by_artists
        by_tracks = batch.track_cosines(tracks.weights["near"] + tracks.weights["far"] / 2)
        values = space.query_vectors(artists.rows, np.sqrt(artists.weights["near"]))
        shared = matches(batch.neighbours, space.rows, artists.rows)
        by_artists = shared.by_neighbour(values) * space.scales[batch.neighbours.ids]
        return batch.tally({"tracks": by_tracks**2, "artists": by_artists**2}, for_artist=("artists",))

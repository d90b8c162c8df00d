"""Pseudo-relevance feedback: votes by a neighbour's likeness to the nearest ones, which reaches past the seeds.

The likeness f of a neighbour is the mean of its cosines with the 200 nearest, by tracks plus by artists,
weighted by their squared similarity. Its cosine with itself counts a tenth.

    cubed          a tally of (5 f)³, also for the artist
    eighth_power   a tally of (5 f)⁸
"""

import numpy as np

from segue.compiled import compiled
from segue.data.rows import Floats, Rows
from segue.ranker.batch import Batch, Features
from segue.ranker.index import Space
from segue.ranker.loops import fetch_ahead, row
from segue.ranker.signal import Signal

NEAREST = 200
OWN_WEIGHT = 0.1
# It brings a typical likeness near 1, so that its powers keep within the range of a log amount.
GAIN = 5


class Feedback(Signal):
    def describe(self, batch: Batch) -> Features:
        neighbours, likeness = batch.neighbours, np.zeros_like(batch.similarity)
        nearest = neighbours.weighted(batch.similarity**2 * (neighbours.places < NEAREST))
        shares = nearest.weighted(nearest.shares())
        for space in (batch.index.by_tracks, batch.index.by_artists):
            if len(space.rows.ids):
                likeness += _mean_cosines(space, shares, np.zeros(space.rows.width, np.float32))
        squared = (GAIN * likeness) ** 2
        return batch.tally({"cubed": GAIN * likeness * squared, "eighth_power": (squared**2) ** 2}, ("cubed",))


@compiled
def _mean_cosines(space: Space, shares: Rows, centroid: Floats) -> Floats:
    playlists, means = space.rows, np.zeros(len(shares.ids), np.float32)
    for query in range(len(shares.starts) - 1):
        first, last = shares.starts[query], shares.starts[query + 1]
        for neighbour in range(first, min(first + NEAREST, last)):
            scale, own = space.scales[shares.ids[neighbour]], np.float32(0)
            for term in row(playlists, shares.ids[neighbour]):
                value = shares.weights[neighbour] * scale * space.idf[np.uint32(term)] ** 2
                centroid[np.uint32(term)] += value
                own += value
            means[neighbour] = (OWN_WEIGHT - 1) * own * scale
        for neighbour in range(first, last):
            fetch_ahead(shares, playlists, neighbour)
            playlist, total = shares.ids[neighbour], np.float32(0)
            for entry in range(np.uint64(playlists.starts[playlist]), np.uint64(playlists.starts[playlist + 1])):
                total += centroid[np.uint32(playlists.ids[entry])]
            means[neighbour] += total * space.scales[playlist]
        for playlist in shares.ids[first : min(first + NEAREST, last)]:
            for term in row(playlists, playlist):
                centroid[np.uint32(term)] = 0
    return means

"""How closely a candidate follows or precedes the seeds, and their artists, in the neighbours' own order."""

import numpy as np

from segue.compiled import compiled
from segue.data.rows import Floats, Ints
from segue.hybrids.ranker.index import Index
from segue.hybrids.ranker.neighbourhood import Neighbourhood
from segue.hybrids.ranker.seeds import COUNT, FAR, NEAR, NEXT

# Over how many positions a seed's pull falls to 1/e, after it and before it. The last two are its artist's pull.
REACHES = {
    "after": (1, 0.01), "before": (0.01, 1), "near": (4, 4), "far": (20, 20), "late_near": (2, 1), "late_far": (10, 5),
    "artist": (3, 3), "late_artist": (8, 4),
}  # fmt: skip
LANES, TRACK_LANES, LONGEST_GAP = len(REACHES), 6, 127
DECAY = np.exp(-np.minimum(np.arange(LONGEST_GAP + 1)[:, None] / np.transpose([*REACHES.values()])[:, None], 30))
DECAY = np.ascontiguousarray(DECAY, np.float32)


@compiled
def proximity(index: Index, around: Neighbourhood, places: Ints, count: int) -> Floats:
    """Candidates by REACHES."""
    tracks, seeds, artists = around.tracks, around.seed_tracks.shape[1], around.seed_artists.shape[1]
    track_pull, artist_pull = _pulls(index, around)
    sums, pull = np.zeros((count, LANES), np.float32), np.zeros(LANES, np.float32)
    marked = np.empty(len(tracks.ids) + 1, np.int64)
    for neighbour, similarity in enumerate(around.similarity):
        size = 0
        for at in range(tracks.starts[neighbour], tracks.starts[neighbour + 1]):
            marked[size] = at
            size += (places[tracks.ids[at]] >= 0) | (around.artist[tracks.ids[at]] < artists)
        weight = np.float32(np.sqrt(similarity * (1 + around.ordinary[neighbour]) / 2))
        for way in range(2):
            pull[:], previous = 0, -1
            for step in range(size):
                at = marked[size - 1 - step if way else step]
                track = tracks.ids[at]
                if previous >= 0:
                    gap, previous = min(abs(at - previous), LONGEST_GAP), at
                    for lane in range(LANES):
                        pull[lane] *= DECAY[way, gap, lane]
                    if places[track] >= 0:
                        for lane in range(LANES):
                            sums[places[track], lane] += pull[lane]
                if around.artist[track] < artists:
                    previous = at
                    for lane in range(TRACK_LANES, LANES):
                        pull[lane] += weight * artist_pull[around.artist[track], lane]
                if track < seeds:
                    for lane in range(TRACK_LANES):
                        pull[lane] += weight * track_pull[track, lane]
    return sums


@compiled
def _pulls(index: Index, around: Neighbourhood) -> tuple[Floats, Floats]:
    """A rare seed or artist pulls harder."""
    seeds, artists = around.seed_tracks, around.seed_artists
    track_pull, artist_pull = (
        np.zeros((seeds.shape[1], LANES), np.float32),
        np.zeros((artists.shape[1], LANES), np.float32),
    )
    for seed in range(len(track_pull)):
        track, artist = around.ids[seed], around.artist[seed]
        beside = seeds[NEXT, seed] + 0.02
        for lane, value in enumerate((beside, beside, 1.0, 1.0, 1.0 * seeds[NEAR, seed], 1.0 * seeds[FAR, seed])):
            track_pull[seed, lane] = value / np.sqrt(index.counts[track] + 2)
        if index.artist_shares[track]:
            for lane, kind in enumerate((COUNT, NEAR), TRACK_LANES):
                artist_pull[artist, lane] = around.artists.weights[artist] / 100 * np.sqrt(artists[kind, artist])
    return track_pull, artist_pull

"""The filling hybrid: popular tracks complete a short list (section 3.3)."""

import numpy as np

from segue.compiled import compiled
from segue.data.queries import Queries
from segue.data.ranking import Ranking
from segue.data.rows import Floats, Ints
from segue.models.popularity import Popularity

# Below 1, so that even the most popular filler scores less than the method's last track.
FILLER_RANGE = 0.99


def filled(ranking: Ranking, queries: Queries, popularity: Popularity) -> Ranking:
    """Filled tracks score below the list's lowest, in proportion to their popularity."""
    (short,) = np.nonzero(ranking.tracks[:, -1] < 0)
    popular = popularity.rank(queries.take(short), ranking.tracks.shape[1])
    tracks, scores = ranking.tracks.copy(), ranking.scores.copy()
    _fill(tracks, scores, short, popular.tracks, popular.scores, queries.seeds.width)
    return Ranking(tracks, scores)


@compiled
def score_below(lowest: float, popularity: float) -> float:
    """`popularity` is a share of the most popular filler's."""
    return lowest - max(abs(lowest), 1e-9) * (1 - FILLER_RANGE * popularity)


@compiled
def _fill(tracks: Ints, scores: Floats, short: Ints, popular: Ints, counts: Floats, width: int) -> None:
    listed_in = np.zeros(width, np.int32)
    for at, row in enumerate(short):
        size = 0
        while tracks[row, size] >= 0:
            listed_in[tracks[row, size]] = row + 1
            size += 1
        lowest = scores[row, size - 1] if size else 1.0
        for place, track in enumerate(popular[at]):
            if track >= 0 and listed_in[track] != row + 1 and size < tracks.shape[1]:
                tracks[row, size] = track
                scores[row, size] = score_below(lowest, counts[at, place] / counts[at, 0])
                size += 1

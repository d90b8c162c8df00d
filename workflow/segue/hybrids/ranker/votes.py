"""How much each neighbour's word counts, judged in many ways."""

import numpy as np

from segue.compiled import compiled
from segue.data.rows import Floats
from segue.hybrids.ranker.blocks import cosines, gather, gram_product
from segue.hybrids.ranker.index import Index
from segue.hybrids.ranker.neighbourhood import Neighbourhood
from segue.hybrids.ranker.seeds import COUNT, FAR, NEAR

# A number is the power that the similarity is raised to. The first ones are also summed by artist.
VOTES = (
    "tracks.2", "tracks.rare", "recent.artists", "title.6", "overall.ordinary", "feedback.3",
    "tracks.1", "recent.tracks", "title.2", "overall.4", "feedback.8", "title.feedback",
)  # fmt: skip
ARTIST_VOTES = 6
# A typical playlist's norm, which brings votes near 1.
NORM = 50


@compiled
def trust(around: Neighbourhood) -> Floats:
    """Long and much-followed playlists say less of any one track."""
    weights = np.empty_like(around.ordinary)
    for i in range(len(weights)):
        weights[i] = (1 + around.ordinary[i]) / 2 * np.sqrt(around.tracks.scales[i] * NORM)
    return weights


@compiled
def votes(index: Index, around: Neighbourhood) -> Floats:
    """Neighbours by VOTES."""
    tracks, artists, overall = around.tracks, around.artists, around.similarity
    by_track = cosines(tracks, np.sign(around.seed_tracks[COUNT]))
    by_late_track = cosines(tracks, around.seed_tracks[NEAR] + around.seed_tracks[FAR] / np.float32(2))
    by_late_artist = cosines(artists, np.sqrt(around.seed_artists[NEAR]))

    rarity = np.zeros_like(tracks.weights)
    for track in range(around.seed_tracks.shape[1]):
        rarity[track] = (index.counts[around.ids[track]] + 3) ** -0.75
    by_rare_track = gather(tracks, rarity)

    # Feedback is a neighbour's likeness to the other neighbours, which reaches past the seeds themselves.
    lead = overall * overall / (overall * overall).sum()
    with_itself = gram_product(tracks, artists, lead)

    table, weights = np.empty((len(overall), len(VOTES)), np.float32), trust(around)
    for i, weight in enumerate(weights):
        itself = lead[i] * (1 + (artists.starts[i + 1] > artists.starts[i]))
        feedback, title = 5 * max(with_itself[i] - 0.9 * itself, 0), around.title_similarity[i]
        values = (
            10.0 * by_track[i] ** 2, 1.0 * by_rare_track[i] / weight, 1.0 * by_late_artist[i] ** 2,
            1.0 * title**6, 1.0 * overall[i] ** 2 * around.ordinary[i], feedback**3,
            1.0 * by_track[i], 10.0 * by_late_track[i] ** 2, 1.0 * title**2,
            10.0 * overall[i] ** 4, feedback**8, (title * feedback) ** 2,
        )  # fmt: skip
        for lane, value in enumerate(values):
            table[i, lane] = value * weight
    return table

"""BPR: matrix factorisation by Bayesian personalised ranking (section 3.1.3)."""

import numpy as np

from segue.compiled import NUMBERS_PER_CACHE_LINE, compiled, dot, prefetch
from segue.data.corpus import Corpus
from segue.data.rows import Floats, Ints, Rows
from segue.models.factors import Factors
from segue.models.seed_mean import SeedMean
from segue.progress import progress
from segue.settings import BaseSettings, Count, Positive, Whole

AHEAD = 4


class BprMF:
    class Settings(BaseSettings):
        factors: Count = 64
        """The dimensions of a track's vector."""
        iterations: Count = 60
        """Passes over all entries."""
        learning_rate: Positive = 0.05
        """The step size."""
        regularisation: Positive = 0.001
        """The weight of the penalty on the factors' squares."""
        seed: Whole = 0
        """Seeds the fit."""

    @staticmethod
    def fit(corpus: Corpus, settings: Settings) -> SeedMean:
        rng, sets, factors = np.random.default_rng(settings.seed), corpus.playlist_tracks, settings.factors
        playlists, tracks = (
            (rng.random((count, factors), np.float32) - 0.5) / factors for count in (sets.height, sets.width)
        )
        tracks[corpus.track_counts == 0] = 0
        biases, rivals = np.zeros(sets.width, np.float32), rng.permutation(sets.ids)
        # One thread: on more, updates race and no two fits agree.
        for _ in progress(range(settings.iterations), "BPR"):
            order = rng.permutation(sets.height)
            descend(sets, order, rivals, playlists, tracks, biases, settings.learning_rate, settings.regularisation)
        return SeedMean(Factors.of(tracks), corpus.idf)


@compiled
def descend(
    sets: Rows, order: Ints, rivals: Ints, playlists: Floats, tracks: Floats, biases: Floats,
    learning_rate: float, regularisation: float,
) -> None:  # fmt: skip
    """One gradient step for each track of each playlist in `order`, against the next of `rivals`."""
    holders, flat, last = np.full(len(tracks), -1, np.int32), tracks.ravel(), len(rivals) - 1
    factors, kept = tracks.shape[1], np.float32(1 - learning_rate * regularisation)
    turn = -1
    for row in order:
        playlist = playlists[row]
        for entry in range(sets.starts[row], sets.starts[row + 1]):
            holders[sets.ids[entry]] = row
        for entry in range(sets.starts[row], sets.starts[row + 1]):
            turn += 1
            # Waiting for a track's vector would cost more than the step.
            for coming in (sets.ids[min(entry + AHEAD, last)], rivals[min(turn + AHEAD, last)]):
                prefetch(biases, coming)
                prefetch(holders, coming)
                for axis in range(0, factors + 1, NUMBERS_PER_CACHE_LINE):
                    prefetch(flat, coming * factors + axis)
            liked, rival = sets.ids[entry], rivals[turn]
            if holders[rival] == row:
                continue
            better, worse = tracks[liked], tracks[rival]
            lead = dot(playlist, better) - dot(playlist, worse) + biases[liked] - biases[rival]
            step = np.float32(learning_rate / (1 + np.exp(lead)))
            for axis in range(factors):
                taste, up, down = playlist[axis], better[axis], worse[axis]
                playlist[axis] = kept * taste + step * (up - down)
                better[axis] = kept * up + step * taste
                worse[axis] = kept * down - step * taste
            biases[liked] = kept * biases[liked] + step
            biases[rival] = kept * biases[rival] - step

"""The baseline: smooth inverse frequency (Arora, Liang and Ma, 2017)."""

import itertools
import logging
from dataclasses import dataclass, replace

import numpy as np

from segue.data.rows import Floats, Ints, Rows
from segue.data.vectors import pooled, unit
from segue.embeddings.embedding import Material, translated

log = logging.getLogger(__name__)

# Playlists enough to fix the leading singular vectors.
SAMPLE = 10_000


@dataclass(frozen=True)
class Sif:
    """The mean of the track vectors, each weighted by a / (a + p(track)), less its part along `common`."""

    rows: Ints
    vectors: Floats
    weights: Floats
    common: Floats

    @staticmethod
    def fit(material: Material, smoothing: list[float], components: list[int]) -> Sif:
        """Try each `a`, each number of components, and raw and unit track vectors, on the validation playlists."""
        tracks = material.tracks
        sample = material.training.take(np.arange(min(SAMPLE, material.training.height)))
        shares = tracks.counts / tracks.counts.sum()
        norms = np.linalg.norm(tracks.vectors.astype(np.float32), axis=1)
        trials = []
        for a, to_unit in itertools.product(smoothing, (False, True)):
            weights = (a / (a + shares) / (norms if to_unit else 1)).astype(np.float32)
            plain = Sif(tracks.rows, tracks.vectors, weights, np.empty(0))
            means = plain.means(sample)
            directions = np.linalg.eigh(means.T @ means).eigenvectors.T[::-1]
            for count in components:
                trial = replace(plain, common=directions[: min(count, min(means.shape) - 1)].copy())
                trials.append((material.judge(trial), trial))
                log.info("a %g, unit vectors %s, %d components: %.4f", a, to_unit, count, trials[-1][0])
        return max(trials, key=lambda trial: trial[0])[1]

    def means(self, playlists: Rows) -> Floats:
        bags = translated(playlists, self.rows, len(self.vectors))
        return pooled(bags.weighted(self.weights[bags.ids] / bags.lengths[bags.owners]), self.vectors)

    def embed(self, playlists: Rows) -> Floats:
        means = self.means(playlists)
        return unit(means - means @ self.common.T @ self.common)

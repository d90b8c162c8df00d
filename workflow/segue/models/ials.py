"""iALS: matrix factorisation with confidence weights (Hu, Koren and Volinsky, 2008).

It minimises the sum over all playlists p and tracks t of c (r - x(p) . y(t))^2, plus `regularisation` times the
squares of all vectors. Where p holds t, r is 1 and c is 1 + `confidence`; elsewhere r is 0 and c is 1.

Each half step first whitens the fixed side Y, so that Y'Y + regularisation I becomes I. A row with the vectors V then
solves (I + confidence V'V) x = (1 + confidence) V'1, at a cost that is linear in the number of factors.
"""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from threadpoolctl import threadpool_limits

from segue.compiled import compiled, dot, in_batches
from segue.data.corpus import Corpus
from segue.data.queries import Queries
from segue.data.ranking import Ranking
from segue.data.rows import Floats, Ints, Rows
from segue.models.factors import Factors
from segue.progress import progress
from segue.settings import Amount, BaseSettings, Count, Positive, Whole

# Conjugate gradient steps for each vector. A query's is as good as exact.
FITTING_STEPS, QUERY_STEPS = 3, 30
# The steps stop once the residual's square has fallen to this share of its first value.
TOLERANCE = 1e-8
ROWS_PER_BATCH = 8192


@dataclass(frozen=True)
class IALS:
    """`tracks` are whitened. A query is folded in: it gets the vector that a playlist of its seeds would."""

    tracks: Factors
    confidence: float

    class Settings(BaseSettings):
        factors: Count = 256
        """The dimensions of a track's vector."""
        iterations: Count = 6
        """Rounds of alternating least squares."""
        confidence: Amount = 80.0
        """A track that a playlist holds weighs so much more than one that it lacks, which weighs 1."""
        regularisation: Positive = 200.0
        """The weight of the penalty on the factors' squares."""
        most_tracks: Count = 300_000
        """So many of the most played tracks get a vector."""
        most_playlists: Count = 100_000
        """All rounds but the last take a sample of so many playlists."""
        seed: Whole = 0
        """Seeds the fit."""

    @staticmethod
    def fit(corpus: Corpus, settings: Settings) -> IALS:
        rng, kept = np.random.default_rng(settings.seed), np.sort(corpus.chart[: settings.most_tracks])
        everything = Rows.of_matrix(corpus.playlist_tracks.matrix()[:, kept], weighted=False)
        sample = everything.take(np.sort(rng.permutation(everything.height)[: settings.most_playlists]))
        tracks = Side(rng.standard_normal((len(kept), settings.factors), np.float32), np.eye(settings.factors))
        tracks = tracks.whitened(settings.regularisation)
        for ratings in progress([sample] * (settings.iterations - 1) + [everything], "iALS"):
            playlists = half_step(ratings, tracks, settings)
            tracks = half_step(ratings.transposed(), playlists, settings)
        return IALS(Factors.of(tracks.vectors).renumbered(kept, len(corpus.track_counts)), settings.confidence)

    def rank(self, queries: Queries, n: int) -> Ranking:
        seeds = queries.seed_sets
        tracks, places = np.unique(seeds.ids, return_inverse=True)
        ratings = Rows.of(seeds.lengths, places, len(tracks))
        vectors = solved(ratings, self.tracks.of_items(tracks), self.confidence, QUERY_STEPS)
        return Ranking.of_rows(self.tracks.top(vectors, n, seeds), n)


class Side(NamedTuple):
    """The vectors of all playlists or of all tracks are `vectors @ basis`."""

    vectors: Floats
    basis: Floats

    def whitened(self, regularisation: float) -> Side:
        """The same vectors in the basis B with B'B = Y'Y + regularisation I. This overwrites `vectors`."""
        # BLAS on one thread, so that the result does not depend on the number of cores.
        with threadpool_limits(1, "blas"):
            squares = self.basis.T @ (self.vectors.T @ self.vectors) @ self.basis
            basis = np.linalg.cholesky(squares + regularisation * np.eye(len(squares)), upper=True)
            change = (self.basis @ np.linalg.inv(basis)).astype(np.float32)
            for start in range(0, len(self.vectors), ROWS_PER_BATCH):
                block = self.vectors[start : start + ROWS_PER_BATCH]
                block[:] = block @ change
        return Side(self.vectors, basis)


def half_step(ratings: Rows, fixed: Side, settings: IALS.Settings) -> Side:
    """The best vectors for the rows, given those of the columns. Both sides are whitened."""
    vectors = solved(ratings, fixed.vectors, settings.confidence, FITTING_STEPS)
    return Side(vectors, np.linalg.inv(fixed.basis).T).whitened(settings.regularisation)


def solved(ratings: Rows, fixed: Floats, confidence: float, steps: int) -> Floats:
    """Each row's vector, given the whitened vectors of the columns."""
    vectors = np.zeros((ratings.height, fixed.shape[1]), np.float32)

    def solve(start: int, stop: int) -> None:
        _solve(ratings.starts[start : stop + 1], ratings.ids, fixed, np.float32(confidence), steps, vectors[start:stop])

    in_batches(solve, ratings.height, ROWS_PER_BATCH, "iALS")
    return vectors


@compiled
def _solve(starts: Ints, ids: Ints, fixed: Floats, confidence: np.float32, steps: int, vectors: Floats) -> None:
    residual, direction, product = [np.empty(fixed.shape[1], np.float32) for _ in range(3)]
    for row, vector in enumerate(vectors):
        columns = ids[starts[row] : starts[row + 1]]
        residual[:] = 0
        for column in columns:
            _add(residual, np.float32(1) + confidence, fixed[column])
        direction[:] = residual
        first = square = dot(residual, residual)
        for _ in range(steps):
            if square <= TOLERANCE * first:
                break
            product[:] = direction
            for column in columns:
                _add(product, confidence * dot(fixed[column], direction), fixed[column])
            length = square / dot(direction, product)
            _add(vector, length, direction)
            _add(residual, -length, product)
            former, square = square, dot(residual, residual)
            for axis in range(len(direction)):
                direction[axis] = residual[axis] + square / former * direction[axis]


@compiled
def _add(total: Floats, weight: np.float32, vector: Floats) -> None:
    for axis in range(len(total)):
        total[axis] += weight * vector[axis]

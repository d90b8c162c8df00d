"""Alternating least squares on implicit feedback.

With ratings of 1, every row solves a system with the same matrix. So a whole block of rows can take its conjugate
gradient steps as matrix products, and an exact step has a closed form. Other ratings are left to `implicit`.
BLAS keeps to one thread throughout, so that no result depends on the number of cores.
"""

import logging

import numpy as np
from threadpoolctl import threadpool_limits

from segue.compiled import NUMBERS_PER_CACHE_LINE, compiled, in_batches, prefetch, side_by_side, thread_count
from segue.data.rows import Floats, Ints, Rows
from segue.data.vectors import blocks
from segue.progress import progress

log = logging.getLogger(__name__)

INITIAL_SIZE, GRADIENT_STEPS = 0.01, 3
# A row whose residual has a smaller square is solved.
SOLVED = 1e-20
ROWS_PER_BLOCK, ROWS_PER_BATCH = 512, 20_000
AHEAD = 2


def row_factors(
    ratings: Rows, factors: int, iterations: int, regularisation: float, rare_share: float, seed: int
) -> Floats:
    """A vector for each row. The rarest tracks, with at most `rare_share` of the ratings, are left out."""
    counts = ratings.column_counts()
    rarer = np.cumsum(np.bincount(counts, counts))
    least = max(1, int(np.searchsorted(rarer, rare_share * len(ratings.ids), "right")))
    matrix = ratings.matrix()[:, counts >= least]
    rated, weighted = np.diff(matrix.indptr) > 0, len(ratings.weights) > 0
    vectors = np.zeros((ratings.height, factors), np.float32)
    log.info("fitting %d rows to the %d tracks that %d or more of them hold", rated.sum(), matrix.shape[1], least)
    if rated.any():
        fit = _fit_weighted if weighted else _fit_binary
        vectors[rated] = fit(Rows.of_matrix(matrix[rated], weighted), factors, iterations, regularisation, seed)
    return vectors


def track_factors(ratings: Rows, vectors: Floats, regularisation: float, iterations: int) -> Floats:
    """Every track's vector, after so many more exact iterations from the rows' `vectors`. All ratings are 1."""
    by_track = ratings.transposed()
    ridge = regularisation * np.eye(vectors.shape[1])
    with threadpool_limits(1, "blas"):
        solved = vectors @ _inverse(vectors.T @ vectors + ridge)
        for _ in progress(range(iterations), "exact ALS"):
            sums = _product(ratings, _product(by_track, solved))
            # solved.T @ sums is the tracks' Gram matrix, at the cost of the rows, which are fewer.
            rows = sums @ _inverse(solved.T @ sums + ridge)
            solved = np.matmul(rows, _inverse(rows.T @ rows + ridge), out=sums)
            del rows
        return _product(by_track, solved)


def _fit_weighted(ratings: Rows, factors: int, iterations: int, regularisation: float, seed: int) -> Floats:
    from implicit.cpu.als import AlternatingLeastSquares

    with threadpool_limits(1, "blas"):
        model = AlternatingLeastSquares(
            factors, regularisation, iterations=iterations, num_threads=thread_count(), random_state=seed
        )
        model.fit(ratings.matrix(), show_progress=False)
    return np.asarray(model.user_factors)


def _fit_binary(ratings: Rows, factors: int, iterations: int, regularisation: float, seed: int) -> Floats:
    rng, by_track = np.random.default_rng(seed), ratings.transposed()
    rows, tracks = (rng.random((side.height, factors), np.float32) * INITIAL_SIZE for side in (ratings, by_track))
    with threadpool_limits(1, "blas"):
        for iteration in progress(range(iterations), "ALS"):
            if iteration:
                _improve(tracks, by_track, rows, regularisation)
            _improve(rows, ratings, tracks, regularisation)
    return rows


def _improve(vectors: Floats, ratings: Rows, fixed: Floats, regularisation: float) -> None:
    """A few conjugate gradient steps for each row's vector, given the columns' `fixed` ones."""
    gram = fixed.T @ fixed + regularisation * np.eye(fixed.shape[1], dtype=np.float32)

    def descend(rows: Ints) -> None:
        block = vectors[rows]
        direction = residual = _sums(ratings.starts[rows[0] : rows[-1] + 2], ratings.ids, fixed) - block @ gram
        square = np.vecdot(residual, residual)
        for _ in range(GRADIENT_STEPS):
            product, unsolved = direction @ gram, square > SOLVED
            length = np.divide(square, np.vecdot(direction, product), out=np.zeros_like(square), where=unsolved)
            block += length[:, None] * direction
            residual = residual - length[:, None] * product
            former, square = square, np.vecdot(residual, residual)
            direction = residual + (square / np.maximum(former, SOLVED))[:, None] * direction
        vectors[rows] = block

    # The blocks are the same on any number of threads, since BLAS rounds differently for each shape.
    side_by_side(descend, blocks(ratings.height, ROWS_PER_BLOCK))


def _inverse(gram: Floats) -> Floats:
    return np.linalg.inv(gram).astype(np.float32)


def _product(rows: Rows, vectors: Floats) -> Floats:
    result = np.empty((rows.height, vectors.shape[1]), np.float32)

    def add_up(start: int, stop: int) -> None:
        result[start:stop] = _sums(rows.starts[start : stop + 1], rows.ids, vectors)

    in_batches(add_up, rows.height, ROWS_PER_BATCH, None)
    return result


@compiled
def _sums(starts: Ints, ids: Ints, vectors: Floats) -> Floats:
    """For each row, the sum of its ids' vectors."""
    factors, flat = vectors.shape[1], vectors.ravel()
    sums = np.zeros((len(starts) - 1, factors), np.float32)
    for row, total in enumerate(sums):
        for entry in range(starts[row], starts[row + 1]):
            coming, vector = ids[min(entry + AHEAD, len(ids) - 1)], vectors[ids[entry]]
            for axis in range(0, factors, NUMBERS_PER_CACHE_LINE):
                prefetch(flat, coming * factors + axis)
            for axis in range(factors):
                total[axis] += vector[axis]
    return sums

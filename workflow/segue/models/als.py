"""Alternating least squares on implicit feedback.

`implicit`'s cost follows the number of tracks, most of which are rare, so it fits the frequent ones.
With ratings of 1 a step also has a closed form, which brings in the rest.
"""

import logging

import numpy as np
from implicit.cpu.als import AlternatingLeastSquares
from threadpoolctl import threadpool_limits
from tqdm import tqdm

from segue.compiled import in_batches, thread_count
from segue.data.rows import Floats, Rows

log = logging.getLogger(__name__)


def row_factors(
    ratings: Rows, factors: int, iterations: int, regularisation: float, rare_share: float, seed: int
) -> Floats:
    """A vector for each row. The rarest tracks, with at most `rare_share` of the ratings, are left out."""
    counts = ratings.column_counts()
    rarer = np.cumsum(np.bincount(counts, counts))
    least = max(1, int(np.searchsorted(rarer, rare_share * len(ratings.ids), "right")))
    matrix = ratings.matrix()[:, counts >= least]
    rated = np.diff(matrix.indptr) > 0
    vectors = np.zeros((ratings.height, factors), np.float32)
    log.info("fitting %d rows to the %d tracks that %d or more of them hold", rated.sum(), matrix.shape[1], least)
    if rated.any():
        with threadpool_limits(1, "blas"), tqdm(desc="ALS", total=iterations, delay=10, mininterval=10) as progress:
            model = AlternatingLeastSquares(
                factors, regularisation, iterations=iterations, num_threads=thread_count(), random_state=seed
            )
            model.fit(matrix[rated], show_progress=False, callback=lambda *_: progress.update())
        vectors[rated] = model.user_factors
    return vectors


def track_factors(ratings: Rows, vectors: Floats, regularisation: float, iterations: int) -> Floats:
    """Every track's vector, after so many more exact iterations from the rows' `vectors`."""
    by_track = ratings.transposed()
    ridge = regularisation * np.eye(vectors.shape[1])
    # BLAS on one thread, so that the result does not depend on the number of cores.
    with threadpool_limits(1, "blas"):
        solved = vectors @ _inverse(vectors.T @ vectors + ridge)
        for _ in range(iterations):
            sums = _product(ratings, _product(by_track, solved))
            # solved.T @ sums is the tracks' Gram matrix, at the cost of the rows, which are fewer.
            rows = sums @ _inverse(solved.T @ sums + ridge)
            solved = np.matmul(rows, _inverse(rows.T @ rows + ridge), out=sums)
            del rows
        return _product(by_track, solved)


def _inverse(gram: Floats) -> Floats:
    return np.linalg.inv(gram).astype(np.float32)


def _product(rows: Rows, vectors: Floats) -> Floats:
    matrix, result = rows.matrix(), np.empty((rows.height, vectors.shape[1]), np.float32)
    in_batches(
        lambda start, stop: np.copyto(result[start:stop], matrix[start:stop] @ vectors), rows.height, 20_000, "ALS"
    )
    return result

"""Alternating least squares by `implicit`, fitted to the frequent tracks alone, as its cost follows their number."""

import logging

import numpy as np
from implicit.cpu.als import AlternatingLeastSquares
from threadpoolctl import threadpool_limits
from tqdm import tqdm

from segue.compiled import thread_count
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
    log.info("fitting %d rows to the %d tracks that %d or more of them hold", rated.sum(), matrix.shape[1], least)
    with threadpool_limits(1, "blas"), tqdm(desc="ALS", total=iterations, delay=10) as progress:
        model = AlternatingLeastSquares(
            factors, regularisation, iterations=iterations, num_threads=thread_count(), random_state=seed
        )
        model.fit(matrix[rated], show_progress=False, callback=lambda *_: progress.update())
    vectors = np.zeros((ratings.height, factors), np.float32)
    vectors[rated] = model.user_factors
    return vectors


def fold_in(ratings: Rows, vectors: Floats, regularisation: float) -> Floats:
    """Every track's least-squares vector, given the rows' vectors and ratings of 1."""
    # One thread, so that the result does not depend on the number of cores.
    with threadpool_limits(1, "blas"):
        gram = (vectors.T @ vectors).astype(np.float64) + regularisation * np.eye(vectors.shape[1])
        return ratings.transposed().matrix() @ (vectors @ np.linalg.inv(gram).astype(np.float32))

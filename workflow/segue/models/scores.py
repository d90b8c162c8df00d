"""From a score for every track to a ranking: the short way to write a method's `rank`."""

from typing import Any

import numpy as np
from scipy.sparse import csr_matrix

from segue.data.queries import Queries
from segue.data.ranking import Ranking
from segue.data.rows import Rows
from segue.errors import InputError
from segue.models.kernel import top_product


def best_tracks(scores: Any, queries: Queries, n: int) -> Ranking:
    """The n best tracks of a dense or sparse matrix of queries by tracks, ties to the lower id.

    The seeds are left out, and so is a track that scores 0 or minus infinity.
    """
    matrix, shape = csr_matrix(scores, dtype=np.float32), (len(queries), queries.seeds.width)
    if matrix.shape != shape:
        raise InputError(f"the scores have the shape {matrix.shape}, and must be queries by tracks: {shape}")
    if np.isnan(matrix.data).any():
        raise InputError("a score is not a number (NaN)")
    scored = Rows.of_matrix(matrix).keep((matrix.data != 0) & (matrix.data > -np.inf))
    each_own_row = Rows.of(np.ones(len(queries), np.int64), np.arange(len(queries)), len(queries))
    return Ranking.of_rows(top_product(each_own_row, scored, n, exclude=queries.seed_sets), n)

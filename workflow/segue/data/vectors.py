"""Dense vectors, one a row: pooling them and searching them exactly."""

import numpy as np

from segue.data.rows import Floats, Ints, Rows

SCORES_PER_BATCH = 20_000_000
ROWS_PER_BATCH = 4096


def unit(vectors: Floats) -> Floats:
    """Each row at length 1. A row of zeros stays as it is."""
    return vectors / np.maximum(np.linalg.norm(vectors, axis=1, keepdims=True), np.float32(1e-30))


def blocks(count: int, size: int = ROWS_PER_BATCH) -> list[Ints]:
    """`range(count)` in at least one block, none longer than `size`."""
    return np.array_split(np.arange(count), max(1, -(-count // max(1, size))))


def pooled(bags: Rows, table: Floats | Ints) -> Floats:
    """The weighted sum of each bag's rows of `table`, which may be mapped and of a narrower type."""

    def pool(block: Rows) -> Floats:
        used, ids = np.unique(block.ids, return_inverse=True)
        return block._replace(ids=ids, width=len(used)).matrix() @ table[used].astype(np.float32)

    return np.concatenate([pool(bags.take(block)) for block in blocks(bags.height)])


def nearest(queries: Ints, vectors: Floats, n: int) -> Ints:
    """For each row that `queries` names, the n other rows with the greatest dot product, best first."""
    n = min(n, len(vectors) - 1)

    def search(rows: Ints) -> Ints:
        distances = -vectors[rows] @ vectors.T
        distances[np.arange(len(rows)), rows] = np.inf
        best = np.argpartition(distances, n, axis=1)[:, :n]
        return np.take_along_axis(best, np.take_along_axis(distances, best, 1).argsort(axis=1, kind="stable"), 1)

    return np.concatenate([search(queries[block]) for block in blocks(len(queries), SCORES_PER_BATCH // len(vectors))])

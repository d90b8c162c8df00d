"""The one operation behind every neighbour method: a sparse product that keeps each row's top k."""

import numpy as np

from segue.compiled import compiled, in_batches, prefetch
from segue.data.rows import Floats, Ints, Rows, plain
from segue.models.selection import NO_KEY, item_of, pack, score_of, select, stack, unpack

NONE = np.empty(0, np.float32)
# A sum that starts at minus zero never returns there, so it marks a column as untouched.
UNTOUCHED = np.float32(-0.0)
UNTOUCHED_BITS = UNTOUCHED.view(np.int32)
AHEAD = 3
KEYS_PER_BATCH = 500_000


def top_product(
    left: Rows,
    right: Rows,
    k: int,
    *,
    scale: Floats = NONE,
    divisors: tuple[Floats, Floats] = (NONE, NONE),
    exclude: Rows | None = None,
    newest: tuple[Floats, int] = (NONE, 0),
) -> Rows:
    """The k best columns of each row of `left @ right`, best first, ties to the lower id.

    Entry (i, j) is multiplied by `scale[j]` and divided by `divisors[0][i] + divisors[1][j]`.
    `exclude` bars columns from each row. `newest` gives each column's recency and a count m:
    only a row's m most recent columns then compete.
    """
    barred = exclude or Rows.of(np.zeros(left.height, np.int64), (), right.width)
    scale, by_row, by_column, recency = (plain(a, np.float32) for a in (scale, *divisors, newest[0]))
    k = max(1, min(k, right.width))

    def block(start: int, stop: int) -> Rows:
        keys = np.full((stop - start, k), NO_KEY)
        # numpy asks for huge pages, which scattered sums need; numba does not.
        sums, touched = np.full(right.width, UNTOUCHED), np.empty(right.width + 1, np.uint32)
        _top_rows(left, right, barred, scale, by_row, by_column, recency, newest[1], start, sums, touched, keys)
        return unpack(keys, right.width)

    return stack(in_batches(block, left.height, KEYS_PER_BATCH // k, "neighbours"))


@compiled
def _top_rows(
    left: Rows, right: Rows, barred: Rows, scale: Floats, by_row: Floats, by_column: Floats,
    recency: Floats, m: int, first: int, sums: Floats, touched: Ints, best: Ints,
) -> None:  # fmt: skip
    k = best.shape[1]
    keys = np.empty(3 * k, np.int64)
    for row in range(first, first + len(best)):
        excluded = barred.ids[barred.starts[row] : barred.starts[row + 1]]
        for column in excluded:
            sums[column] = 0
        count = _accumulate(left, row, right, sums, touched)
        if 0 < m < count:
            count = _keep_newest(sums, touched, count, recency, m)

        held, floor = 0, -np.inf
        for column in touched[:count]:
            score = sums[column]
            sums[column] = UNTOUCHED
            if len(scale):
                score *= scale[column]
            if len(by_row):
                score /= by_row[row] + by_column[column]
            if score >= floor:
                keys[held] = pack(score, column)
                held += 1
                if held == len(keys):
                    held = select(keys, held, k)
                    floor = score_of(keys[k - 1])
        for i in range(select(keys, held, k)):
            best[row - first, i] = keys[i]
        for column in excluded:
            sums[column] = UNTOUCHED


@compiled
def _accumulate(left: Rows, row: int, right: Rows, sums: Floats, touched: Ints) -> int:
    """Add one row of the product into `sums`, and list the columns that it touched first."""
    bits = sums.view(np.int32)
    ids, weights = right.ids.view(np.uint32), right.weights
    count = np.uint64(0)
    last = left.starts[row + 1] - 1
    for entry in range(left.starts[row], last + 1):
        # Rows are short and scattered, so waiting for each would cost more than adding it.
        prefetch(right.starts, left.ids[min(entry + 2 * AHEAD, last)])
        coming = right.starts[left.ids[min(entry + AHEAD, last)]]
        for line in range(coming, coming + 96, 16):
            prefetch(ids, line)
            prefetch(weights, line * (len(weights) > 0))
        weight = left.weights[entry] if len(left.weights) else np.float32(1)
        middle = left.ids[entry]
        for at in range(np.uint64(right.starts[middle]), np.uint64(right.starts[middle + 1])):
            column = ids[at]
            touched[count] = column
            count += np.uint64(bits[column] == UNTOUCHED_BITS)
            sums[column] += (weight * weights[at] if len(weights) else weight) + np.float32(0)
    return np.int64(count)  # type: ignore[return-value]


@compiled
def _keep_newest(sums: Floats, touched: Ints, count: int, recency: Floats, m: int) -> int:
    keys = np.empty(count, np.int64)
    for i in range(count):
        keys[i] = pack(recency[touched[i]], touched[i])
    select(keys, count, m)
    for i in range(count):
        touched[i] = item_of(keys[i])
        if i >= m:
            sums[touched[i]] = UNTOUCHED
    return m

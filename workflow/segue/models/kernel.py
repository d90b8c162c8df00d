"""The one operation behind every neighbour method: a sparse product that keeps each row's top k."""

import numpy as np

from segue.compiled import compiled, in_batches, prefetch
from segue.data.rows import Floats, Ints, Rows, plain
from segue.errors import InputError
from segue.models.selection import NO_KEY, item_of, pack, score_of, select, stack, unpack

NONE = np.empty(0, np.float32)
# A sum that starts at minus zero never returns there, so it marks a column as untouched.
UNTOUCHED = np.float32(-0.0)
UNTOUCHED_BITS = UNTOUCHED.view(np.int32)
AHEAD, SUMS_AHEAD = 3, 32
KEYS_PER_BATCH = 500_000
# From so many products for each column, reading all sums in turn is faster than listing those that were touched.
DENSE = 0.25
COLUMNS_PER_SWEEP = 4096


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
    left._replace(width=right.height).check("the left rows")
    # The right rows may be the whole corpus, so the loop checks those that it reads.
    right.check("the right rows", wholly=False)
    barred._replace(width=right.width).check("the excluded rows")
    if barred.height != left.height or right.ids.dtype != np.int32:
        raise InputError("top_product needs a row to exclude for each left row, and right rows made by Rows.of")
    for wanted, values, size in (
        (len(scale), scale, right.width),
        (len(by_row), by_row, left.height),
        (len(by_row), by_column, right.width),
        (newest[1], recency, right.width),
    ):
        if wanted and len(values) < size:
            raise InputError(f"top_product needs {size} values in scale, divisors or newest, not {len(values)}")
    k = max(1, min(k, right.width))

    def block(start: int, stop: int) -> Rows:
        keys = np.full((stop - start, k), NO_KEY)
        # numpy asks for huge pages, which scattered sums need; numba does not.
        sums, touched = np.full(right.width, UNTOUCHED), np.empty(right.width + 1, np.uint32)
        _top_rows(left, right, barred, scale, by_row, by_column, recency, newest[1], start, sums, touched, keys)
        return unpack(keys, right.width)

    return stack(in_batches(block, left.height, KEYS_PER_BATCH // k + 1, "neighbours"))


@compiled
def _top_rows(
    left: Rows, right: Rows, barred: Rows, scale: Floats, by_row: Floats, by_column: Floats,
    recency: Floats, m: int, first: int, sums: Floats, touched: Ints, best: Ints,
) -> None:  # fmt: skip
    k = best.shape[1]
    keys = np.empty(3 * k, np.int64)
    for row in range(first, first + len(best)):
        excluded = barred.ids[barred.starts[row] : barred.starts[row + 1]]
        middles = left.ids[left.starts[row] : left.starts[row + 1]]
        products = np.sum(right.starts[middles + 1] - right.starts[middles])
        dense = products > DENSE * right.width and m == 0 and len(by_row) == 0
        for column in excluded:
            sums[column] = 0
        count = _accumulate(left, row, right, sums, touched, dense)
        if count < 0:
            raise InputError("the right rows of top_product hold an id that is not below their width")
        for column in excluded:
            sums[column] = UNTOUCHED
        if 0 < m < count:
            count = _keep_newest(sums, touched, count, recency, m)

        held, floor = 0, -np.inf
        for start in range(0, right.width if dense else 1, COLUMNS_PER_SWEEP):
            if dense:
                count = _list_reaching(sums, scale, floor, start, touched)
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
        if dense:
            sums.fill(UNTOUCHED)


@compiled
def _list_reaching(sums: Floats, scale: Floats, floor: float, start: int, listed: Ints) -> int:
    """List the touched columns of one sweep whose scaled sums reach the floor."""
    bits, count = sums.view(np.int32), 0
    for column in range(np.uint64(start), np.uint64(min(start + COLUMNS_PER_SWEEP, len(sums)))):
        score = sums[column] * scale[column] if len(scale) else sums[column]
        if score >= np.float32(floor) and bits[column] != UNTOUCHED_BITS:
            listed[count] = column
            count += 1
    return count


@compiled
def _accumulate(left: Rows, row: int, right: Rows, sums: Floats, touched: Ints, dense: bool) -> int:
    """Add one row of the product into `sums`, and unless `dense`, list the columns that it touched first.

    Returns their number, or -1 for a stray id.
    """
    bits = sums.view(np.int32)
    ids, weights = right.ids.view(np.uint32), right.weights
    count, width = np.uint64(0), np.uint32(right.width)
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
        stop = min(np.uint64(right.starts[middle + 1]), np.uint64(len(ids)))
        for at in range(np.uint64(right.starts[middle]), stop):
            column = ids[at]
            if column >= width:
                return -1
            if dense:
                prefetch(sums, np.int64(ids[min(at + np.uint64(SUMS_AHEAD), stop - np.uint64(1))]))
            else:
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

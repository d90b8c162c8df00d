import numpy as np
import pytest
from scipy.sparse import random as sparse_random

from segue.data.rows import Rows
from segue.errors import InputError
from segue.models.factors import BLOCK, Factors
from segue.models.kernel import COLUMNS_PER_SWEEP, top_product


def whole_numbers(rng, height, width, density):
    """Small whole weights, zeros among them, so that sums are exact and ties are common."""
    matrix = sparse_random(height, width, density, "csr", np.float32, rng)
    matrix.data = rng.integers(-2, 4, matrix.nnz).astype(np.float32)
    return Rows.of_matrix(matrix)


def listed(rows):
    return [
        list(zip(rows.row(i), rows.weights[rows.starts[i] : rows.starts[i + 1]], strict=True))
        for i in range(rows.height)
    ]


@pytest.mark.parametrize("seed", range(30))
def test_equals_a_dense_product_with_ties_to_the_lower_id(seed):
    rng = np.random.default_rng(seed)
    height, inner, width, k, m = (
        *rng.integers(1, 200, 3),
        int(rng.integers(1, 12)),
        int(rng.integers(0, 30)) * (seed % 2),
    )
    if seed % 5 == 0:
        height, width = 5, width + 2 * COLUMNS_PER_SWEEP
    left, right, barred = (
        whole_numbers(rng, height, inner, 0.1),
        whole_numbers(rng, inner, width, rng.choice([0.02, 0.2])),
        whole_numbers(rng, height, width, 0.1),
    )
    if seed % 3 == 0:
        left, right = left.weighted(()), right.weighted(())
    scale, by_row, by_column, recency = (
        rng.integers(1, 5, n).astype(np.float32) for n in (width, height, width, width)
    )
    scores = (left.matrix() @ right.matrix()).toarray() * scale
    options = {"scale": scale, "exclude": barred, "newest": (recency, m)}
    if seed % 4 < 2:
        scores /= by_row[:, None] + by_column
        options["divisors"] = by_row, by_column
    touched = (left.weighted(()).matrix() @ right.weighted(()).matrix()).toarray() > 0

    expected = []
    for row in range(height):
        columns = sorted(set(np.flatnonzero(touched[row])) - set(barred.row(row)), key=lambda c: (-recency[c], c))
        best = sorted(columns[: m or None], key=lambda c: (-scores[row, c], c))[:k]
        expected.append([(column, scores[row, column]) for column in best])
    assert listed(top_product(left, right, k, **options)) == expected


@pytest.mark.parametrize("seed", range(3))
def test_factor_search_is_exact_though_it_stops_early(seed):
    rng = np.random.default_rng(seed)
    vectors = (rng.normal(size=(3 * BLOCK, 6)) * rng.lognormal(size=(3 * BLOCK, 1))).astype(np.float32)
    queries = np.vstack([rng.normal(size=(20, 6)), np.zeros(6)]).astype(np.float32)
    factors = Factors.of(vectors)
    order = factors.items[np.argsort(-(queries.astype(float) @ factors.vectors().T), axis=1)]
    found = factors.top(queries, 40, Rows.of([3] * 21, order[:, :3].ravel(), len(vectors)))
    assert found.lengths.tolist() == [40] * 20 + [0]
    assert found.ids.tolist() == order[:20, 3:43].ravel().tolist()


def test_stored_factors_are_within_half_a_step_at_any_scale():
    rng = np.random.default_rng(0)
    vectors = (rng.normal(size=(50, 300)) * 10.0 ** rng.integers(-12, 6, (50, 1))).astype(np.float32)
    vectors[7] = 0
    factors = Factors.of(vectors)
    assert sorted(factors.items) == [item for item in range(50) if item != 7]
    kept = vectors[factors.items]
    assert (abs(factors.vectors() - kept).max(axis=1) <= abs(kept).max(axis=1) / 253).all()


@pytest.mark.parametrize(
    "changes",
    [
        {"left": Rows.of([1], [2], 3)},
        {"left": Rows.of([1], [-1], 2)},
        {"left": Rows.of([5], [0], 2)},
        {"left": Rows.of([2], [0, 1], 2, [1.0])},
        {"right": Rows.of([1, 1], [4, 0], 4)},
        {"right": Rows.of([1, 1], [2**30, 0], 4)},
        {"right": Rows.of([1, 1], [-1, 0], 4)},
        {"right": Rows.of([9, 9], [1, 0], 4)},
        {"right": Rows(np.array([0, 1, 2]), np.array([1, 0], np.int64), np.empty(0, np.float32), 4)},
        {"exclude": Rows.of([1], [4], 9)},
        {"exclude": Rows.of(np.empty(0, int), [], 4)},
        {"scale": np.ones(3)},
        {"divisors": (np.ones(1), np.ones(3))},
        {"newest": (np.ones(3), 1)},
    ],
)
def test_arguments_that_would_lead_outside_an_array_are_refused(changes):
    sound = {"left": Rows.of([1], [0], 2), "right": Rows.of([1, 1], [3, 0], 4), "k": 2}
    assert top_product(**sound).ids.tolist() == [3]
    with pytest.raises(InputError):
        top_product(**sound | changes)

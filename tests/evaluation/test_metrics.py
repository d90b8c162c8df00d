from math import log2, sqrt

import numpy as np
import polars as pl
import pytest
from scipy import stats

from segue.data.rows import Rows
from segue.evaluation.comparison import borda, differences, means
from segue.evaluation.metrics import METRICS, accuracy, beyond_accuracy
from tests.support import corpus_of

ARTISTS = np.arange(1000, dtype=np.int32) // 10
IN_ORDER = np.arange(500, dtype=np.int32)[None]


@pytest.mark.parametrize(("rank", "clicks"), [(1, 0), (10, 0), (11, 1), (500, 49), (501, 51)])
def test_clicks_and_ndcg_of_one_hit(rank, clicks):
    row = accuracy(IN_ORDER, Rows.of([1], [rank - 1], 1000), ARTISTS).row(0, named=True)
    assert row["clicks"] == clicks
    assert row["ndcg"] == pytest.approx(1 / log2(rank + 1) if rank <= 500 else 0)


@pytest.mark.parametrize("seed", range(5))
def test_metrics_equal_their_definitions(seed):
    rng = np.random.default_rng(seed)
    ranked, hidden = rng.permutation(1000)[:500].astype(np.int32), set(rng.permutation(1000)[: rng.integers(1, 700)])
    top = set(ranked[: len(hidden)])
    gain = sum(1 / log2(r + 2) for r, track in enumerate(ranked) if track in hidden)
    shared = {track // 10 for track in top} & {track // 10 for track in hidden}
    expected = [len(top & hidden) / len(hidden), (len(top & hidden) + len(shared) / 4) / len(hidden)]
    expected.append(gain / sum(1 / log2(r + 2) for r in range(min(len(hidden), 500))))
    assert accuracy(ranked[None], Rows.of([len(hidden)], list(hidden), 1000), ARTISTS).row(0)[:3] == pytest.approx(
        expected, abs=1e-12
    )


def test_unknown_artists_are_not_one_artist():
    assert accuracy(IN_ORDER, Rows.of([1], [7], 1000), np.full(1000, -1, np.int32))["r_precision_artist"].item() == 0


def test_what_accuracy_hides():
    corpus = corpus_of([[0, 1, 12, 24], [0, 1], [0, 1], [0, 1]])
    traits = beyond_accuracy(np.array([[0, 1, 2]], np.int32), Rows.of([1], [3], 4), corpus, 2)
    assert traits == pytest.approx({"coverage": 0.5, "popularity_bias": 4, "artist_diversity": 0.5})


def scores(categories, **methods):
    return pl.concat(
        pl.DataFrame(
            {"method": name, "pid": range(len(values)), "category": categories} | dict.fromkeys(METRICS, values)
        )
        for name, values in methods.items()
    )


def test_a_paired_interval_is_students():
    a, b = np.random.default_rng(0).random((2, 12))
    row = differences(scores("x", a=a, b=b)).filter(method="a", metric="ndcg", category="all").row(0, named=True)
    assert (row["mean"] - row["interval"], row["mean"] + row["interval"]) == pytest.approx(
        stats.ttest_rel(a, b).confidence_interval()
    )


def test_categories_weigh_the_same_whatever_their_size():
    x, y = [0.0, 1.0], [0.2, 0.4, 0.6, 0.8, 1.0]
    row = means(scores(["x"] * 2 + ["y"] * 5, a=x + y)).filter(metric="ndcg", category="all").row(0, named=True)
    assert row["mean"] == pytest.approx(0.55)
    assert row["interval"] == pytest.approx(
        stats.t.ppf(0.975, stats.ttest_ind(x, y, equal_var=False).df) * sqrt(0.5 / 2 + 0.1 / 5) / 2
    )


def test_borda_counts_fewer_clicks_as_better():
    assert borda(means(scores("x", a=[0.1], b=[0.3], c=[0.2]))).rows() == [("a", 5, 3), ("b", 7, 1), ("c", 6, 2)]

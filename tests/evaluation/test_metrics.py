from math import log2, sqrt

import numpy as np
import polars as pl
import pytest
from scipy import stats

from segue.data.rows import Rows
from segue.evaluation.comparison import borda, differences, means
from segue.evaluation.metrics import METRICS, accuracy, beyond_accuracy, hit_ranks, hits, merit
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


# The list 0, 1, 2, ... finds three of five hidden tracks, at the ranks 2, 3 and 12.
WORKED = {
    "recall@3": 2 / 5,
    "precision@3": 2 / 3,
    "ndcg@3": (1 / log2(3) + 1 / 2) / (1 + 1 / log2(3) + 1 / 2),
    "map@3": (1 / 2 + 2 / 3) / 5,
    "mrr@3": 1 / 2,
    "hit_rate@3": 1,
    "recall@12": 3 / 5,
    "precision@12": 3 / 12,
    "ndcg@12": (1 / log2(3) + 1 / 2 + 1 / log2(13)) / (1 + 1 / log2(3) + 1 / 2 + 1 / log2(5) + 1 / log2(6)),
    "map@12": (1 / 2 + 2 / 3 + 3 / 12) / 5,
    "mrr@12": 1 / 2,
    **{f"{name}@1": 0 for name in ("recall", "precision", "ndcg", "map", "mrr", "hit_rate")},
}


def test_metrics_at_a_cutoff_as_worked_by_hand():
    # The corpus lacks the hidden track 1000.
    row = accuracy(IN_ORDER, Rows.of([5], [11, 1, 1000, 2, 700], 1001), ARTISTS, [1, 3, 12]).row(0, named=True)
    assert {name: row[name] for name in WORKED} == pytest.approx(WORKED)


def test_a_short_list_is_judged_on_all_places_and_an_empty_one_scores_nothing():
    table = accuracy(np.array([[4, -1], [-1, -1]], np.int32), Rows.of([1, 1], [4, 4], 1000), ARTISTS, [10])
    assert table.select("precision@10", "recall@10", "mrr@10", "clicks").rows() == [(0.1, 1, 1, 0), (0, 0, 0, 51)]


def test_fewer_clicks_have_more_merit():
    hidden = Rows.of([1, 1, 1], [0, 25, 999], 1000)
    ranks = hit_ranks(hits(IN_ORDER.repeat(3, axis=0), hidden))
    assert merit("clicks", ranks, hidden.lengths) == pytest.approx([1, 49 / 51, 0])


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


def test_the_interval_of_a_percentage_is_that_of_a_bootstrap():
    rng = np.random.default_rng(0)
    b = rng.exponential(size=2000)
    a = 2 * b + rng.exponential(0.3, 2000)
    row = differences(scores("x", a=a, b=b)).filter(method="a", metric="ndcg", category="all").row(0, named=True)
    draws = rng.integers(2000, size=(2000, 2000))
    low, high = np.quantile(a[draws].mean(axis=1) / b[draws].mean(axis=1), [0.025, 0.975])
    assert row["change"] == pytest.approx(a.mean() / b.mean() - 1)
    assert row["change_interval"] == pytest.approx((high - low) / 2, rel=0.08)


def test_categories_weigh_the_same_whatever_their_size():
    x, y = [0.0, 1.0], [0.2, 0.4, 0.6, 0.8, 1.0]
    row = means(scores(["x"] * 2 + ["y"] * 5, a=x + y)).filter(metric="ndcg", category="all").row(0, named=True)
    assert row["mean"] == pytest.approx(0.55)
    assert row["interval"] == pytest.approx(
        stats.t.ppf(0.975, stats.ttest_ind(x, y, equal_var=False).df) * sqrt(0.5 / 2 + 0.1 / 5) / 2
    )


def test_borda_counts_fewer_clicks_as_better():
    assert borda(means(scores("x", a=[0.1], b=[0.3], c=[0.2]))).rows() == [("a", 5, 3), ("b", 7, 1), ("c", 6, 2)]

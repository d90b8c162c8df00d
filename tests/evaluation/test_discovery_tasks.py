import numpy as np
import polars as pl
import pytest
from scipy import stats

from segue.data.rows import Rows
from segue.evaluation import discovery_tasks as tasks
from segue.evaluation.discovery_findings import finding_table, interval, score_table
from segue.evaluation.halves import halves, merit, next_ten, reciprocal_ranks


def test_halves_meet_at_the_middle():
    firsts, seconds = halves(Rows.of([5, 2], range(7), 7))
    assert [firsts.row(0).tolist(), seconds.row(0).tolist()] == [[0, 1], [2, 3, 4]]
    firsts, seconds = next_ten(Rows.of([19, 30], range(49), 49))
    assert (firsts.ids.tolist(), seconds.ids.tolist()) == (list(range(24, 34)), list(range(34, 44)))


def test_ranks_are_averaged_over_ties():
    scores = np.array([[9, 1, 1], [5, 5, 0], [3, 2, 1.0]])
    table = np.concatenate([scores, np.eye(3)])
    found = reciprocal_ranks(
        lambda rows: table[rows.ids], Rows.of([1] * 3, [0, 1, 2], 6), Rows.of([1] * 3, [3, 4, 5], 6)
    )
    np.testing.assert_allclose(found, [1, (1 + 1 / 2) / 2, 1 / 3])


def test_an_embedding_that_knows_nothing_scores_chance():
    task = tasks.matching(*halves(Rows.of([2] * 4, range(8), 8)))
    np.testing.assert_allclose([*task.score(lambda rows: np.zeros((4, 2)), None), task.chance], 25 / 48)


def test_knowing_only_lengths_earns_no_merit():
    playlists = Rows.of([20, 22, 24, 26], np.zeros(92), 1)
    assert merit(lambda rows: np.eye(20)[rows.lengths], playlists) == pytest.approx(25 / 48)


@pytest.mark.parametrize("seed", range(3))
def test_precision_agrees_with_a_naive_count(seed):
    rng = np.random.default_rng(seed)
    labels, vectors = rng.integers(-1, 3, 60), rng.standard_normal((60, 4))
    precisions, chances = [], []
    for query in np.flatnonzero(labels[:20] >= 0):
        others = [other for other in np.argsort(-vectors @ vectors[query]) if other != query and labels[other] >= 0]
        precisions.append(np.mean(labels[others[:7]] == labels[query]))
        chances.append(np.mean(labels[others] == labels[query]))
    task = tasks.sharing(tasks.one_each(labels), 20, 7)
    np.testing.assert_allclose(task.score(None, vectors), precisions)
    assert task.chance == pytest.approx(np.mean(chances))


def test_a_task_with_no_playlists_to_spare_is_not_set():
    assert tasks.sharing(tasks.one_each(np.array([0, 1, 0, -1])), 2, 2) is None
    assert tasks.sharing(tasks.title_words(pl.Series([None] * 9)), 2, 2) is None


def test_there_are_ten_bins_of_twenty_from_thirty():
    assert tasks.length_bins(np.array([29, 30, 49, 50, 229, 230])).tolist() == [-1, 0, 0, 1, 9, -1]


def test_titles_share_words_but_not_empty_ones():
    words = tasks.title_words(pl.Series(["The 90's ROCK", "rock!", "90s", "the playlist", None])).matrix()
    assert ((words @ words.T).toarray()[0] > 0).tolist() == [True, True, True, False, False]


def test_only_an_embedding_that_sees_order_tells_a_shuffle():
    playlists = Rows.of([30] * 50, np.tile(np.arange(30), 50), 30)
    task = tasks.telling_shuffled(playlists, playlists, 0)
    assert task.score(lambda rows: rows.sums(rows.ids * rows.places)[:, None], None).mean() == 1
    assert task.score(lambda rows: rows.sums(rows.ids)[:, None], None).mean() == 0.5


def test_the_interval_is_students():
    values = np.random.default_rng(0).random(12)
    assert interval(values)[1:] == pytest.approx(tuple(stats.ttest_1samp(values, 0).confidence_interval()))
    assert interval(values[:1])[1:] == (None, None)


def test_a_scores_interval_stays_between_0_and_1():
    table = score_table({"sif": {"genre": np.array([0, 1.0])}}, {"genre": 0.3})
    assert table.rows() == [("genre", "sif", 0.5, 0, 1, 0.3, 2, 0.97)]


def test_findings_are_reported_as_they_fall():
    base, wobble = np.linspace(0, 1, 40), np.tile([-0.01, 0.01], 20)
    values = {
        "sif": {"genre": base, "length": base},
        "seq2seq": {"genre": base - 0.1 + wobble, "length": base - 0.1 + wobble},
        "contrastive": {"genre": base + wobble},
    }
    assert finding_table(values).select("claim", "task", "verdict").rows() == [
        ("paper", "genre", "holds"),
        ("paper", "length", "reversed"),
        ("ours", "genre", "undecided"),
    ]

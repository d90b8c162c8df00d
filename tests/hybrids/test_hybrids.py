import numpy as np
import pytest

from segue.data.ranking import DEPTH, Ranking
from segue.data.rows import Rows
from segue.evaluation.metrics import hits, ndcg
from segue.hybrids.fill import filled
from segue.hybrids.search import search
from segue.hybrids.switch import Switch
from segue.hybrids.tuning import Pool, tune
from segue.hybrids.weighted import Weighted, blend
from segue.models.popularity import Popularity
from tests.support import corpus_of, queries_of, random_playlists

CORPUS = corpus_of([[0, 1, 2, 3, 4, 5], [3, 4, 5], [4, 5], [5]])


def ranking(tracks, scores, times=1):
    return Ranking(np.array([tracks] * times, np.int32), np.array([scores] * times, np.float32))


def random_ranking(rng, count):
    tracks = np.array([rng.permutation(2000)[:DEPTH] for _ in range(count)], np.int32)
    return Ranking(tracks, -np.sort(-rng.integers(0, 300, (count, DEPTH)).astype(np.float32)))


@pytest.mark.parametrize("lowest", [2, 0, -3])
def test_filling_adds_popular_tracks_below_the_lowest_score(lowest):
    result = filled(ranking([0, 4, -1, -1], [9, lowest, 0, 0]), queries_of(CORPUS, [[5]]), Popularity.fit(CORPUS))
    assert result.tracks.tolist() == [[0, 4, 3, 1]]
    assert lowest == result.scores[0, 1] > result.scores[0, 2] > result.scores[0, 3]


def test_weighted_adds_scaled_scores():
    parts = {"a": ranking([0, 1, 2], [30, 20, 10]), "b": ranking([1, 3, 0], [1, 0.5, -1])}
    result = Weighted({"a": 0.6, "b": 0.4}).combine(queries_of(CORPUS, [[]]), parts)
    assert result.tracks.tolist() == [[1, 0, 3]]
    assert result.scores[0] == pytest.approx([0.7, 0.6, 0.3])


def test_switch_follows_the_known_seeds_and_the_title():
    queries = queries_of(CORPUS, [[], [99], [5], [5], [4, 5], []], ["a", "a", "a", None, "a", None])
    parts = {"tracks": ranking([0, 1], [2, 1], 6), "titles": ranking([2, 3], [2, 1], 6)}
    result = Switch("tracks", "titles", 0.7).combine(queries, parts)
    assert result.tracks.tolist() == [[2, 3], [2, 3], [0, 2], [0, 1], [0, 1], [0, 1]]
    assert result.scores[2] == pytest.approx([0.7, 0.3])


@pytest.mark.parametrize("seed", range(3))
def test_the_search_scores_weights_as_the_hybrid_would(seed):
    rng = np.random.default_rng(seed)
    parts, weights = [random_ranking(rng, 20) for _ in range(3)], np.array([0.5, 0.25, 0.25])
    hidden, counted = (
        Rows.of([40] * 20, random_ranking(rng, 20).tracks[:, :40].ravel(), 2000),
        rng.random((20, 3)) < 0.8,
    )
    expected = ndcg(hits(blend(parts, weights * counted).tracks, hidden), hidden)
    assert Pool.of(parts, counted, hidden).merits(weights, "ndcg") == pytest.approx(expected)


def test_tuning_finds_the_better_part_for_each_number_of_seeds():
    rng, corpus = np.random.default_rng(0), corpus_of([list(range(2000))])
    queries = queries_of(corpus, [[0]] * 30 + [list(range(25))] * 30)
    parts = {"a": random_ranking(rng, 60), "b": random_ranking(rng, 60)}
    hidden = Rows.of([30] * 60, np.vstack([parts["a"].tracks[:30, :30], parts["b"].tracks[30:, :30]]).ravel(), 2000)
    tuned, table = tune(queries, hidden, parts, np.array([False, False]), 60, 0.5)
    assert table.filter(seeds=1)["a"].item() > 0.7 < table.filter(seeds=25)["b"].item()
    assert ndcg(hits(tuned.combine(queries, parts).tracks, hidden), hidden).mean() > 0.9


def test_a_search_starts_from_the_given_settings_and_improves_on_bad_ones():
    lists, _ = random_playlists(0, 330, 3000, 40)
    corpus = corpus_of(lists).without(np.arange(30))
    queries, hidden = queries_of(corpus, [t[:1] for t in lists[:30]]), queries_of(corpus, lists[:30]).seed_sets
    given = {"neighbours": 1, "recent": 0, "idf_offset": 1.0}
    found = search("segue.models.s_knn:SessionKNN", given, {"neighbours": [1, 100]}, corpus, queries, hidden, 5, 0)
    assert found["trials"][0]["neighbours"] == 1 < found["settings"]["neighbours"]


def test_tuning_seeks_the_measure():
    """One part begins with a hidden track. The other begins with a miss, and goes on with many hidden ones."""
    scores = np.tile(np.linspace(1, 0.01, 500, dtype=np.float32), (40, 1))
    lists = {"sharp": [1, *range(2, 501)], "broad": range(600, 1100)}
    rankings = {name: Ranking(np.tile(np.int32(tracks), (40, 1)), scores) for name, tracks in lists.items()}
    queries, hidden = queries_of(corpus_of([range(1100)]), [[0]] * 40), [1, *range(601, 620)]
    hidden = Rows.of([len(hidden)] * 40, hidden * 40, 1100)
    firsts = [
        tune(queries, hidden, rankings, np.zeros(2, bool), 30, 2.0, measure)[0].combine(queries, rankings).tracks[0, 0]
        for measure in ("hit_rate@1", "recall@20")
    ]
    assert firsts == [1, 600]

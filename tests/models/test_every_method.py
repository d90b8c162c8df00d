"""What every method in the registry must do."""

import json

import numpy as np
import polars as pl
import pytest

from segue.contract import fit_model
from segue.data import store
from segue.errors import InputError
from segue.methods import REGISTRY
from segue.models.model import Model
from segue.models.names import normalised
from segue.models.string_match import StringMatch
from tests.support import assert_no_seed_repeat_or_cold_track, corpus_of, queries_of, random_playlists, same_ranking

LISTS, TITLES = random_playlists(1, 120, 400, 30)
WHOLE = corpus_of([*LISTS, [900, 901, LISTS[0][0]]], [*TITLES, "rock"])
CORPUS = WHOLE.without(np.array([120]))
QUERIES = queries_of(
    CORPUS, [LISTS[0][:5], [], [], [5000], [900], LISTS[1][:1] * 2], ["rock", "party", None, "🎸", "", "音楽"]
)


# Sizes that suit so small a corpus, at which the rankers still train.
SMALL = {
    "factors": 8,
    "dimensions": 8,
    "neural": {"dimensions": 8, "epochs": 2},
    "queries": 100,
    "candidates": 500,
    "negatives": 16,
    "fewest_playlists": 20,
}


@pytest.fixture(scope="module", params=[name for name, method in REGISTRY.items() if method.fitted])
def fit(request, defaults):
    settings = defaults["methods"].get(request.param, {})
    settings = settings | {key: value for key, value in SMALL.items() if key in settings}
    return lambda corpus=CORPUS: fit_model(REGISTRY[request.param].code, corpus, settings)


def test_lists_hold_no_seed_repeat_or_cold_track(fit):
    ranking = fit().rank(QUERIES, 500)
    assert (ranking.tracks[0] >= 0).sum() > 10
    assert_no_seed_repeat_or_cold_track(ranking, QUERIES, CORPUS)


def test_a_query_ranks_alike_alone_and_in_a_batch(fit):
    model = fit()
    for rows in [np.array([], int), *np.arange(len(QUERIES))[:, None]]:
        assert same_ranking(model.rank(QUERIES.take(rows), 20), model.rank(QUERIES, 20).take(rows))


def test_a_second_fit_ranks_alike_after_saving(fit, tmp_path):
    store.save(fit(), tmp_path, CORPUS.origin)
    assert same_ranking(store.load(tmp_path, Model, WHOLE.origin).rank(QUERIES, 50), fit().rank(QUERIES, 50))


def test_a_corpus_of_one_untitled_playlist_fits(fit):
    corpus = corpus_of([[1, 2, 3]])
    assert set(fit(corpus).rank(queries_of(corpus, [[1]], ["rock"]), 5).tracks[0]) <= {-1, 1, 2}


def test_a_model_of_another_corpus_or_format_is_refused(tmp_path):
    store.save(StringMatch.fit(CORPUS, StringMatch.Settings()), tmp_path, CORPUS.origin)
    with pytest.raises(InputError, match="belongs to another corpus"):
        store.load(tmp_path, Model, corpus_of([[1, 2]]).origin)
    (tmp_path / "manifest.json").write_text(json.dumps({"format": 99}))
    with pytest.raises(InputError, match="has format 99"):
        store.load(tmp_path, Model)


def test_names_are_stemmed_and_never_vanish():
    titles = ["  Running-Songs!! ", "90's", "🎸", "❤️", "!!!", "Музыка", "", None]
    assert normalised(pl.Series(titles)).to_list() == ["run song", "90", "🎸", "❤", "!!!", "музыка", None, None]


def test_odd_titles_match_themselves_alone():
    titles = ["🎸", "🔥", "...", "音楽", "Музыка", ""]
    corpus = corpus_of([[track] for track in range(6)], titles)
    ranking = StringMatch.fit(corpus, StringMatch.Settings()).rank(
        queries_of(corpus, [[]] * 9, [*titles, "🎄", "???", "노래"]), 2
    )
    assert ranking.tracks.tolist() == [[track, -1] for track in (0, 1, 2, 3, 4, -1, -1, -1, -1)]

"""A user's method, named by its import path."""

import sys

import pytest
from polars.testing import assert_frame_equal

import segue
from segue.app.cli import main
from segue.errors import InputError
from tests.library.tables import LISTS, PLAYLISTS, QUERIES, manual_example

RETURNING = """
import numpy as np
from segue.data.ranking import Ranking

class Mine:
    @staticmethod
    def fit(corpus, depth: int = 2, unused=0.5):
        model = Mine()
        model.depth = depth
        return model

    def rank(self, queries, n):
        tracks = np.tile(np.arange(self.depth), (len(queries), 1))
        scores = -1.0 * tracks
        {}
        return Ranking(tracks, scores)
"""


def test_the_manuals_method_scores_what_it_says(own_module):
    own_module(manual_example("class Together"))
    table = segue.fit(PLAYLISTS, "mymodel:Together", damping="0").recommend(QUERIES.filter(playlist_id=5014), 5)
    with_seed = [set(tracks) for tracks in LISTS if LISTS[1][0] in tracks]
    assert table["score"].to_list() == [
        sum(track // 5 in tracks for tracks in with_seed) for track in table["track_id"]
    ]


@pytest.mark.parametrize("name", ["Together", "ALS"])
def test_a_saved_method_loads_only_where_its_module_is_trusted(own_module, capsys, name):
    own_module(manual_example(f"class {name}"))
    model = segue.fit(PLAYLISTS, f"mymodel:{name}")
    model.save("model")
    expected = model.recommend(QUERIES)
    del sys.modules["mymodel"]
    command = ["continue", "--title", "rock", "--results", "model"]
    for trust in ((), "my", "mymodel.sub"):
        with pytest.raises(InputError, match="--trust mymodel"):
            segue.load("model", trust=trust)
    assert main(command) == 1
    assert "--trust mymodel" in capsys.readouterr().err
    assert "mymodel" not in sys.modules
    assert_frame_equal(segue.load("model", trust="mymodel").recommend(QUERIES), expected)
    assert main([*command, "--trust", "mymodel"]) == 0


def test_a_short_list_is_filled_and_the_parameters_of_fit_are_settings(own_module):
    own_module(RETURNING.format("pass"))
    model = segue.fit(PLAYLISTS, "mymodel:Mine", depth="3")
    listed = model.recommend(QUERIES.filter(playlist_id=5007), 5)["track_id"].to_list()
    popular = segue.fit(PLAYLISTS, "popularity").recommend(QUERIES.filter(playlist_id=5007), 5)["track_id"]
    first = model.corpus.own_track_ids[:3].to_list()
    assert listed == first + [track for track in popular if track not in first][:2]
    with pytest.raises(InputError, match="did you mean depth"):
        segue.fit(PLAYLISTS, "mymodel:Mine", dept=3)
    with pytest.raises(InputError, match="a Mine cannot be saved"):
        model.save("model")


@pytest.mark.parametrize(
    ("nonsense", "message"),
    [
        ("return None", "a NoneType, not a Ranking"),
        ("return tracks, scores", "a tuple, not a Ranking"),
        ("tracks = tracks.tolist()", "not numpy arrays"),
        ("tracks, scores = tracks[1:], scores[1:]", r"both must be \(3, n\)"),
        ("tracks, scores = tracks[:, 0], scores[:, 0]", r"both must be \(3, n\)"),
        ("tracks = tracks + 0.5", "they must be integers"),
        ("tracks[0, 0] = 2**32", "the track 4294967296, but the corpus numbers"),
        ("tracks[0, 0] = -2", "the track -2"),
        ("scores[0, 0] = np.nan", "not a finite number"),
        ("scores[0, 0] = 1e300", "not a finite number"),
        ("scores = -scores", "whose scores rise"),
        ("tracks[:] = 1", "a track twice"),
        ("tracks[0, 0] = queries.seeds.ids[0]", "own seeds"),
    ],
)
def test_nonsense_from_a_method_is_refused(own_module, nonsense, message):
    own_module(RETURNING.format(nonsense))
    with pytest.raises(InputError, match=f"mymodel:Mine.rank returned .*{message}"):
        segue.fit(PLAYLISTS, "mymodel:Mine").recommend(QUERIES)


@pytest.mark.parametrize(
    ("source", "method", "message"),
    [
        ("", "absent:Mine", "there is no module absent in the working directory"),
        ("", "mymodel:Mine", "mymodel defines no class Mine"),
        ("", "my/model.py:Mine", "is not an import path"),
        ("", "mymodel.Mine", "is named as module:Class"),
        ("def (", "mymodel:Mine", r"cannot be imported: invalid syntax \(mymodel\.py, line 1\)"),
        ("import absent", "mymodel:Mine", "mymodel cannot be imported: No module named 'absent'"),
        ("class Mine:\n def fit(self, corpus): pass", "mymodel:Mine", "needs a static method fit"),
        ("class Mine:\n fit = staticmethod(lambda corpus: None)", "mymodel:Mine", "must return the fitted model"),
        ("class Mine:\n fit = staticmethod(lambda corpus, k: None)", "mymodel:Mine", "setting k must be given"),
    ],
)
def test_a_method_that_breaks_the_contract_is_told_how(own_module, source, method, message):
    own_module(source)
    with pytest.raises(InputError, match=message):
        segue.fit(PLAYLISTS, method)


def test_a_users_hybrid_declares_its_parts(own_module, model):
    own_module(manual_example("class FirstPart"))
    hybrid = segue.fit(PLAYLISTS, "mymodel:FirstPart", parts=["item_cf", "s_knn"])
    assert set(hybrid.stored) == {"mymodel.FirstPart", "item_cf", "s_knn"}
    part = segue.fit(PLAYLISTS, "item_cf")
    assert_frame_equal(hybrid.recommend(QUERIES).drop("reason"), part.recommend(QUERIES).drop("reason"))


def test_a_refresh_runs_the_users_fit_only_if_it_is_trusted(own_module):
    own_module(
        "from segue.models.item_cf import ItemCF\n"
        "class Mine:\n"
        "    fit = staticmethod(lambda corpus: ItemCF.fit(corpus, ItemCF.Settings(neighbours=2)))"
    )
    model = segue.fit(PLAYLISTS, "mymodel:Mine")
    model.save("model")
    for each in (model, segue.load("model", trust="mymodel")):
        assert_frame_equal(each.refreshed(PLAYLISTS).recommend(QUERIES), model.recommend(QUERIES))
    del sys.modules["mymodel"]
    with pytest.raises(InputError, match="--trust mymodel"):
        segue.load("model").refreshed(PLAYLISTS)
    assert "mymodel" not in sys.modules

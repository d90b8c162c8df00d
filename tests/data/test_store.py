import json
import sys
from dataclasses import dataclass

import numpy as np
import polars as pl
import pytest

from segue.data import store
from segue.data.ranking import Ranking
from segue.data.rows import Rows
from segue.errors import InputError
from segue.models.s_knn import SessionKNN

ORIGIN = store.Origin("tracks", "playlists", True)
RANKING = Ranking(np.array([[1, 2]]), np.array([[0.5, 0.25]]))


@dataclass(frozen=True)
class Weights:
    features: tuple

    def __post_init__(self):
        if self.features != FEATURES:
            raise store.Outdated("it was trained on other features")


FEATURES = ("count", "idf")


def edit_manifest(folder, change):
    manifest = json.loads((folder / "manifest.json").read_bytes())
    change(manifest["value"])
    (folder / "manifest.json").write_text(json.dumps(manifest))


def test_dicts_lists_tuples_and_settings_come_back_as_they_were(tmp_path):
    value = {
        "signals": {"a/b": RANKING, "a.b": [np.arange(3), Rows.of([1], [4], 5)], 7: pl.DataFrame({"x": [1]})},
        "names": ("a", "b"),
        "settings": SessionKNN.Settings(neighbours=3),
        "plain": {"weights": [1, 2.5, None]},
    }
    store.save(value, tmp_path, ORIGIN)
    assert repr(store.load(tmp_path, dict)) == repr(value)


def test_a_numpy_number_is_saved_as_a_plain_one(tmp_path):
    store.save([np.float32(0.5), np.int64(3)], tmp_path, ORIGIN)
    assert store.load(tmp_path, list) == [0.5, 3]


@pytest.mark.parametrize("value", [{1, 2}, np.array([{}]), object()])
def test_what_only_a_pickle_could_hold_is_refused(tmp_path, value):
    with pytest.raises(InputError, match=r"the field scores, a .* cannot be saved"):
        store.save(Ranking(RANKING.tracks, value), tmp_path, ORIGIN)


@pytest.mark.parametrize(
    ("change", "message"),
    [
        (
            lambda value: value.update({"class": "segue.gone.ranker:Ranker"}),
            "segue.gone.ranker:Ranker no longer exists",
        ),
        (lambda value: value.update({"class": "segue.data.ranking:Gone"}), "ranking:Gone no longer exists"),
        (lambda value: value["fields"].pop("scores"), "the fields of .*Ranking have changed"),
        (lambda value: value["fields"].update(more={"json": 1}), "the fields of .*Ranking have changed"),
        (lambda value: value.update({"class": "segue.data.store:Path"}), "store:Path no longer exists"),
        (lambda value: value.update({"class": "segue.__main__:Any"}), "is not a class of segue"),
    ],
)
def test_a_class_that_is_not_as_it_was_stored_is_refused(tmp_path, change, message):
    store.save(RANKING, tmp_path, ORIGIN)
    edit_manifest(tmp_path, change)
    with pytest.raises(InputError, match=message):
        store.load(tmp_path, object)


def test_a_class_may_refuse_its_own_stored_state(tmp_path, monkeypatch):
    store.save(Weights(FEATURES), tmp_path, ORIGIN)
    assert store.load(tmp_path, Weights, trust=[__name__]).features == FEATURES
    monkeypatch.setattr(sys.modules[__name__], "FEATURES", ("count",))
    with pytest.raises(InputError, match=r"does not fit today's code \(it was trained on other features\)"):
        store.load(tmp_path, Weights, trust=[__name__])

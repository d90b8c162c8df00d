import re
import shutil

import polars as pl
import pytest
from polars.testing import assert_frame_equal

import segue
from segue.app.cli import main
from segue.data import store
from segue.data.layout import Layout
from segue.errors import InputError
from tests.library.tables import PLAYLISTS, QUERIES


@pytest.fixture
def folder(tmp_path):
    segue.fit(PLAYLISTS, "switch", tracks="item_cf", titles="string_match").save(tmp_path / "model")
    return tmp_path / "model"


def contents(folder):
    return {path: path.read_bytes() for path in folder.rglob("*") if path.is_file()}


@pytest.mark.parametrize("held", ["notes.txt", "corpora/full/manifest.json", "segue-model.json"])
def test_a_folder_that_is_no_saved_model_is_left_alone(model, tmp_path, held):
    (tmp_path / "mine" / held).parent.mkdir(parents=True)
    (tmp_path / "mine" / held).write_text("mine")
    before = contents(tmp_path)
    with pytest.raises(InputError, match=f"holds {held}, which is no part of a saved model"):
        model.save(tmp_path / "mine")
    with pytest.raises(InputError, match="is a file"):
        model.save(tmp_path / "mine" / held)
    assert contents(tmp_path) == before


def test_a_file_that_a_user_put_beside_a_saved_model_is_kept(model, folder):
    (folder / "models/notes.txt").write_text("mine")
    with pytest.raises(InputError, match=r"holds models/notes\.txt"):
        model.save(folder)


def test_a_saved_model_is_replaced_whole_while_a_loaded_one_goes_on_answering(folder):
    expected, loaded = segue.load(folder).recommend(QUERIES), segue.load(folder)
    segue.fit(PLAYLISTS.tail(500), "popularity").save(folder)
    assert Layout(folder).built_methods() == ["popularity"]
    assert_frame_equal(loaded.recommend(QUERIES), expected)
    loaded.save(folder)
    segue.load(folder).save(folder)
    assert_frame_equal(segue.load(folder).recommend(QUERIES), expected)
    assert list(folder.parent.iterdir()) == [folder]


def test_a_save_that_fails_leaves_the_former_model(model, folder, monkeypatch):
    def full_disk(*_):
        raise OSError(28, "No space left on device")

    before = contents(folder.parent)
    monkeypatch.setattr(store, "save", full_disk)
    with pytest.raises(InputError, match=r"cannot be saved in .*No space left"):
        model.save(folder)
    assert contents(folder.parent) == before


@pytest.mark.parametrize("share", [0, 0.5, None])
def test_every_half_copied_or_missing_file_is_named(folder, share):
    for file, whole in contents(folder).items():
        if share is None and file.suffix == ".json":
            continue
        file.unlink()
        if share is not None:
            file.write_bytes(whole[: int(len(whole) * share)])
        with pytest.raises(InputError, match=f"^{re.escape(str(file))} is (cut short|missing).*opy it again"):
            segue.load(folder)
        file.write_bytes(whole)


def test_a_damaged_model_is_fitted_anew_from_its_folders_corpus(folder):
    expected = segue.load(folder).recommend(QUERIES)
    (folder / "models/full/item_cf/seed_weights.npy").write_bytes(b"")
    with pytest.raises(InputError, match=re.escape(f"segue.fit('{folder}').save('{folder}')")):
        segue.load(folder)
    segue.fit(folder, "switch", tracks="item_cf", titles="string_match").save(folder)
    assert_frame_equal(segue.load(folder).recommend(QUERIES), expected)


@pytest.mark.parametrize("column", ["playlist_name", "artist_name", "track_name"])
@pytest.mark.parametrize("stale", ["models/full/string_match", "hybrids/switch"])
def test_nothing_made_before_titles_or_names_changed_answers(folder, tmp_path, column, stale):
    changed = PLAYLISTS.with_columns(pl.col(column) + " x")
    segue.fit(changed, "switch", tracks="item_cf", titles="string_match").save(tmp_path / "new")
    shutil.copytree(folder / stale, tmp_path / "new" / stale, dirs_exist_ok=True)
    with pytest.raises(InputError, match=f"{stale} was fitted to another corpus"):
        segue.load(tmp_path / "new")


def test_a_name_answers_as_the_kind_that_it_was_last_given(folder):
    layout = Layout(folder)
    shutil.copytree(layout.hybrid("switch"), layout.hybrid("item_cf_2"))
    shutil.copytree(layout.model("full", "item_cf"), layout.model("full", "item_cf_2"))
    for fitted, kind in ((False, "Switch"), (True, "ItemCF")):
        layout.record_kinds({"item_cf_2": fitted})
        assert type(segue.load(folder, "item_cf_2").stored["item_cf_2"]).__name__ == kind


def test_the_command_answers_from_a_saved_model(folder, capsys):
    assert main(["continue", "--title", "rock", "--results", str(folder), "--format", "csv", "-n", "3"]) == 0
    expected = segue.load(folder).recommend(pl.DataFrame({"playlist_name": ["rock"]}), 3)
    assert pl.read_csv(capsys.readouterr().out.encode())["uri"].to_list() == expected["track_id"].to_list()

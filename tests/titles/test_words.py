"""Titles without an encoder."""

import subprocess
import sys

import polars as pl
import pytest

import segue
from tests.support import uri


def listed(model, title, seeds=(), **options):
    query = pl.DataFrame({"playlist_id": 0, "playlist_name": title, "track_uri": [*map(uri, seeds)] or [None]})
    return model.recommend(query.cast({"track_uri": pl.String}), 10, **options)["track_id"].to_list()


@pytest.mark.parametrize(
    ("title", "matched_by", "understood_as", "asked"),
    [
        ("YACHT rock!", "title", ["Yacht Rock"], "YACHT rock!"),
        ("rock yacht", "words", ["Yacht Rock"], "rock yacht"),
        ("lullabies for baby", "words", ["lullaby"], "lullaby"),
        ("partyyy", "words", ["party"], "party"),
        ("roadtrip", "words", ["road trip"], "road trip"),
        ("christmsa", "words", ["Christmas"], "christmas"),
        ("best of Tame Impala", "name", [], "best of Tame Impala"),
        ("track 17", "name", [], "track 17"),
        ("Weihnachten", None, [], None),
        ("xqzvk jwpf", None, [], None),
        ("?!", None, [], None),
        (None, None, None, None),
    ],
)
def test_what_a_title_is_understood_as(plain, title, matched_by, understood_as, asked):
    assert plain.understand([title]).rows() == [(title, matched_by, understood_as, asked)]


def test_shared_letters_do_not_decide_the_list(plain, playlists, caplog):
    assert listed(plain, "Weihnachten", literal_titles=True) == listed(plain, "Yacht Rock")
    assert "matches nothing" not in caplog.text
    assert listed(plain, "Weihnachten") == listed(segue.fit(playlists, "popularity"), "any")
    assert "1 of 1 playlists have a title that matches nothing well" in caplog.text


def test_beside_songs_a_title_stays_as_in_a_submission(plain):
    assert listed(plain, "Weihnachten", [3]) == listed(plain, "Weihnachten", [3], literal_titles=True)


def test_playlists_without_titles_understand_none(playlists):
    model = segue.fit(playlists.drop("playlist_name"), "popularity")
    assert model.understand(["party", "Tame Impala"])["matched_by"].to_list() == [None, None]


def test_without_an_encoder_the_extra_is_not_imported(plain, tmp_path):
    plain.save(tmp_path / "model")
    program = (
        "import sys, segue; segue.load(sys.argv[1]).understand('컨트리'); "
        "assert not {'transformers', 'tokenizers', 'huggingface_hub', 'anyascii', 'torch'} & set(sys.modules)"
    )
    subprocess.run([sys.executable, "-c", program, tmp_path / "model"], check=True)

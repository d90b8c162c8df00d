import json

import numpy as np
import polars as pl
import pytest

from segue.data.corpus import Corpus
from segue.data.ids import restored
from segue.data.parts import Part, assemble
from tests.support import entry

PLAYLISTS = {"pid": [2, 0, 1], "title": ["c", "a", "b"], "followers": [3, 1, 2], "modified_at": [30, 10, 20]}
LISTS = [[0, 13], [0, 1, 13], [1, 13]]
DATES = [5, 6, 1, None, 2, 3, 4]


def corpus(playlists=None, tracks=None, dates=DATES):
    entries = pl.DataFrame([entry(track) for held in LISTS for track in held]).with_columns(**tracks or {})
    headers = pl.DataFrame(PLAYLISTS | (playlists or {}))
    part = Part.of(headers, entries, np.array(list(map(len, LISTS))), entries["track_uri"])
    return assemble([Part(part.playlists, part.tracks, part.sequences, dates and pl.Series(dates, dtype=pl.Int64))])


def without_last(made):
    return made.without(np.array([2])).origin


@pytest.mark.parametrize(
    "change",
    [
        {"playlists": {"title": ["c", "A", "b"]}},
        {"playlists": {"title": ["c", "ab", ""]}},
        {"playlists": {"title": ["c", None, "b"]}},
        {"playlists": {"followers": [3, 9, 2]}},
        {"playlists": {"modified_at": [30, 11, 20]}},
        {"dates": [5, 6, 1, 0, 2, 3, 4]},
        {"dates": None},
        {"tracks": {"duration_ms": 1}},
        *({"tracks": {f"{kind}_name": pl.lit("x")}} for kind in ("track", "artist", "album")),
        *({"tracks": {f"{kind}_uri": pl.lit("x")}} for kind in ("artist", "album")),
    ],
)
def test_the_identity_covers_every_fact(change):
    before, after = corpus(), corpus(**change)
    assert before.origin == corpus().origin
    assert before.origin.catalogue == after.origin.catalogue
    assert before.origin.corpus != after.origin.corpus
    assert without_last(before) != without_last(after)


def test_a_held_out_playlist_leaves_no_mark_on_the_identity():
    changed = corpus({"title": ["z", "a", "b"], "followers": [9, 1, 2]}, dates=[8, 9, *DATES[2:]])
    assert without_last(changed) == without_last(corpus())
    assert without_last(corpus(dates=[8, 9, *[None] * 5])) == without_last(corpus(dates=None))


def test_dates_stay_with_their_entries(tmp_path):
    corpus().save(tmp_path)
    made = Corpus.load(tmp_path)
    assert made.added_at.to_list() == [1, None, 2, 3, 4, 5, 6]
    assert made.without(np.array([1])).added_at.to_list() == [1, None, 2, 5, 6]
    assert made.only(np.ones(3, bool)).origin == made.origin


def test_a_corpus_stored_without_dates_and_id_types_opens(tmp_path):
    corpus().save(tmp_path)
    for name, later in (("entries", "added_at"), ("tracks", "own_id")):
        file = tmp_path / f"{name}.parquet"
        pl.read_parquet(file.read_bytes()).drop(later).write_parquet(file)
    (tmp_path / "manifest.json").write_text(json.dumps({"format": 1, "origin": corpus().origin._asdict()}))
    old = Corpus.load(tmp_path)
    assert old.entries.collect()["added_at"].to_list() == [None] * 7
    assert old.without(np.array([0])).added_at is None
    assert old.own_playlist_ids.to_list() == [0, 1, 2]
    assert old.own_track_ids.to_list() == old.track_uris.to_list()


@pytest.mark.parametrize(
    ("ids", "kind", "own"),
    [
        (["7", "-1"], None, [7, -1]),
        (["7", "007"], None, ["7", "007"]),
        (["7"], "String", ["7"]),
        ([str(2**63)], "UInt64", [2**63]),
        (["ab", "0xff00"], "Binary", [b"ab", b"\xff\0"]),
    ],
)
def test_ids_go_back_in_their_own_type(ids, kind, own):
    assert restored(pl.Series(ids), kind).to_list() == own

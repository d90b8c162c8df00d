"""The same few playlists, as other programs and people write them."""

from datetime import UTC, datetime

import polars as pl
import pytest

from segue.errors import InputError
from segue.sources.exports import read_export
from segue.sources.matching import Matcher
from segue.spreadsheets import as_text
from tests.sources.reading import corpus_from, lists, written

TWO = {"x": ["a", "b"], "x (#2)": ["c", "d"]}
ONE = {"x": ["a", "b", "c", "d"]}


@pytest.mark.parametrize(
    ("text", "right"),
    [
        ("name,#,track_id\nx,1,a\nx,2,b\nx,1,c\nx,2,d\n", TWO),
        ("name,#,track_id\nx,1,a\nx,2,b\nx,1,c\nx,2,d\nTotal,6,\n", TWO),
        ("name,#,track_id\nx,1,a\nx,,b\nx,3,c\nx,4,d\n", ONE),
        ("name,idx,track_id\nx,0,a\nx,2,b\nx,0,c\nx,1,d\n", TWO),
        ("name,track_number,track_id,album\nx,1,a,A\nx,2,b,A\nx,1,c,B\nx,2,d,B\n", ONE),
        ("name,track_number,track_id\nx,1,a\nx,7,b\nx,1,c\nx,1,d\nx,5,e\nx,3,f\n", {"x": list("abcdef")}),
        (
            "playlist,track,title,artist\nMix,1,a,A\nMix,2,b,B\nMix,1,c,C\nMix,2,d,D\n",
            {"Mix": ["A - a", "B - b"], "Mix (#2)": ["C - c", "D - d"]},
        ),
        ("pid,rank,track_id\nx,2,b\nx,4,d\nx,1,a\nx,3,c\n", ONE),
        ("pid,rank,track_id\nx,20,a\nx,4,b\nx,1,c\nx,3,d\n", ONE),
        ("pid,track_number,track_id,album\nx,2,a,A\nx,4,b,A\nx,1,c,A\nx,3,d,A\n", ONE),
        ("playlist_name,track_id\nx,a\nX,b\nx,c\nx,d\n", ONE),
        ("playlist_name,track_id\nX,a\nx,b\nx,c\nx,d\n", ONE),
        ("playlist_name,track_id\nx,a\nx,b\nX,c\nX,d\n", {"x": ["a", "b"], "X": ["c", "d"]}),
        ("pid,track_id\nx,a\nx,b\nX,c\n", {"x": ["a", "b"], "X": ["c"]}),
        ("owner.display_name,name,track_id\nu,x,a\nu,x,b\nv,x,c\n", {"u / x": ["a", "b"], "v / x": ["c"]}),
        ("Customer ID,name,track_id\nu,x,a\nu,x,b\nv,x,c\n", {"u / x": ["a", "b"], "v / x": ["c"]}),
        ("pid,song,performer\n1,Hello,A\n1,Hello,B\n", {"1": ["A - Hello", "B - Hello"]}),
        ("pid,track_id,Added At (UTC)\n1,b,2021-02-02\n1,a,2021-01-01\n", {"1": ["a", "b"]}),
        ("pid,track_id,added_at\n1,b,2021-02-02\n1,a,0000-00-00 00:00:00\n", {"1": ["b", "a"]}),
        ('pid\tsong\n1\t"Heroes"\n1\tLet Go\n1\t"Hey, you"\n', {"1": ['"Heroes"', "Let Go", "Hey, you"]}),
        ('pid\tsong\n1\t"""Heroes"""\n1\tLet Go\n', {"1": ['"Heroes"', "Let Go"]}),
        ('pid\tsong\n1\t"Heroes"\n1\t"Let Go"\n', {"1": ["Heroes", "Let Go"]}),
        ('"pid"\t"song"\n1\t"Heroes"\n1\tLet Go\n', {"1": ["Heroes", "Let Go"]}),
        ("| pid | track_id |\n|---|:---|\n| 1 | a |\n", {"1": ["a"]}),
        (" pid | track_id\n-----+-----\n 1 | a\n(1 row)\n", {"1": ["a"]}),
        ('pid,track_id\n1,="007"\n1,\'-7\n', {"1": ["007", "-7"]}),
    ],
)
def test_tables(tmp_path, text, right):
    assert lists(corpus_from(written(tmp_path, text))) == right


def test_one_bad_count_does_not_merge_namesakes(tmp_path):
    with pytest.raises(InputError, match="row 2: the position 'n/a' is not"):
        corpus_from(written(tmp_path, "name,#,track_id\nx,n/a,a\nx,2,b\nx,1,c\nx,2,d\n"))


def test_json_is_refused_as_such(tmp_path):
    with pytest.raises(InputError, match="is JSON"):
        corpus_from(written(tmp_path, '{"pid": 1, "track_id": "a"}\n'))


@pytest.mark.parametrize("cell", ["[1. 2.]", "array([1, 2], dtype=int32)", "WrappedArray(1, 2)", "[b'1', b'2']"])
def test_lists(cell):
    assert lists(corpus_from(pl.DataFrame({"pid": "x", "tracks": cell}))) == {"x": ["1", "2"]}


@pytest.mark.parametrize(
    "cell", ["20210314150405", "20210314T150405Z", "2021-03-14 16:04:05 +0100 CET", "Sun Mar 14 11:04:05 EDT 2021"]
)
def test_dates(cell):
    entries = corpus_from(pl.DataFrame({"pid": 1, "track_id": 1, "added_at": cell})).entries.collect()
    assert entries["added_at"].item() == datetime(2021, 3, 14, 15, 4, 5, tzinfo=UTC).timestamp()


def test_durations():
    seconds = {"PT3M2S": 182, "PT4M": 240, "PT42S": 42, "3 min 42 sec": 222, "0 days 00:03:43": 223}
    tracks = corpus_from(pl.DataFrame({"pid": 1, "track_id": range(5), "duration": list(seconds)})).tracks.collect()
    assert (tracks["duration_ms"] / 1000).to_list() == list(seconds.values())


def test_a_download_is_read_back():
    download = as_text(pl.DataFrame({"Track URI": "-abc", "Track Name": "=", "Artist": "-M-", "Playlist Name": "+1"}))
    export = read_export(download.write_csv().encode())
    assert (export.title, *export.tracks[0][2:5]) == ("+1", "-abc", "-M-", "=")


@pytest.mark.parametrize(
    "line",
    [
        "Queen/Hot Space/11 Under Pressure - Remastered 2011.mp3",
        "D:\\Music\\Queen\\Hits\\CD 2\\02 Under Pressure.flac",
        "/home/ann/Music/Queen - Hot Space/11 Under Pressure.mp3",
        "../Queen/Under Pressure.mp3",
        "Various/Hits/03 Queen - Under Pressure (Single Version).mp3",
        "01 - Queen - Under Pressure",
        "David Bowie/Queen - Under Pressure (4:08)",
    ],
)
def test_paths_and_lines(line):
    corpus = corpus_from(pl.DataFrame({"pid": 1, "artist": "Queen", "track_name": "Under Pressure"}))
    assert Matcher(corpus).match(read_export(line.encode())).tracks.tolist() == [0]

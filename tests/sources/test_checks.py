"""A guess from a header is checked against the values: a table is read rightly, or refused with its remedy."""

import logging
import uuid

import pandas as pd
import polars as pl
import pytest

from segue.errors import InputError
from segue.sources.kinds import kind_of
from segue.sources.tables import delimited
from segue.sources.tables.playlists import read_playlists
from tests.sources.reading import corpus_from, lists, written
from tests.support import uri

NAMED = {"1": ["A - One", "B - Two"], "2": ["C - Six"]}


@pytest.mark.parametrize(
    ("text", "right"),
    [
        ("pid,track,track_name,artist\n1,1,One,A\n1,2,Two,B\n2,1,Six,C\n", NAMED),
        ("pid,track,title,artist\n1,4,One,A\n1,9,Two,B\n2,4,Six,C\n", NAMED),
        ("pid,track,title,artist\n1,4,One,A\n1,9,Two,B\n2,5,Six,C\n", {"1": ["4", "9"], "2": ["5"]}),
        ("pid,track_id,track_name,artist\n1,1,One,A\n1,2,Two,B\n2,1,Six,C\n", NAMED),
        ("pid,title,artist\n1,One,A\n1,Two,B\n2,Six,C\n", NAMED),
        ("pid,name,title,artist\n1,x,One,A\n1,x,Two,B\n2,y,Six,C\n", NAMED),
        ("pid,tracks,song,artist\n1,2,One,A\n1,2,Two,B\n2,1,Six,C\n", NAMED),
        ("pid,track_name,artists\n1,One,\"['A', 'Z']\"\n1,Two,['B']\n2,Six,['C']\n", NAMED),
        ("pid,track,artist\n1,hello,a\n2,hello,b\n", {"1": ["a - hello"], "2": ["b - hello"]}),
        ("pid,track_id,track_name\n1,a,Help\n2,a,HELP! - Remastered 2009\n", {"1": ["a"], "2": ["a"]}),
        ("id,name,track_id\n1,x,a\n1,x,b\n2,x,c\n2,x,d\n", {"1": ["a", "b"], "2": ["c", "d"]}),
        ("id,name,tracks\n1,x,a;b\n2,x,c\n", {"1": ["a", "b"], "2": ["c"]}),
        ("pid,owner,track_id\n1,u,a\n1,v,b\n", {"u / 1": ["a"], "v / 1": ["b"]}),
        ("pid,user,name,track_id\n1,u,x,a\n1,v,y,b\n", {"u / 1": ["a"], "v / 1": ["b"]}),
        ("pid,user,track_id\n1,u,a\n1,,b\n", {"1": ["a", "b"]}),
        ("pid,pos,track_id\n1,0,a\n1,1,b\n1,0,a\n1,1,b\n", {"1": ["a", "b"]}),
        ("name,pos,track_id\nx,1,a\nx,2,b\nx,1,a\nx,2,c\n", {"x": ["a", "b"], "x (#2)": ["a", "c"]}),
        ("pid,track_id\n1,5\nTotal,5\n", {"1": ["5"]}),
        ("name,song\nK\xfcche,a b\nKu\u0308che,a\xa0b\n", {"Küche": ["a b", "a b"]}),
        ('playlist,artists,songs\nx,A,"Hello, Goodbye"\nx,A,Help\n', {"x": ["A - Hello, Goodbye", "A - Help"]}),
        ("pid,track_id,artist\n1,Hello,A\n2,Hello,B\n", {"1": ["A - Hello"], "2": ["B - Hello"]}),
        ("pid,track_id,time\n1,a,1600000009\n1,b,1600000001\n", {"1": ["b", "a"]}),
        ("name,Track #,track_id\nx,1,a\ny,1,b\nx,1,c\nx,2,d\n", {"x": ["a"], "y": ["b"], "x (#2)": ["c", "d"]}),
        ("name,creator,song,artist\nx,u,One,A\nx,v,Two,B\n", {"u / x": ["A - One"], "v / x": ["B - Two"]}),
        ('pid,track_id\n1,"1,200"\n1,30\n', {"1": ["1,200", "30"]}),
        ("pid,songs\n1,\"['Wait ... what', 'b]']\"\n", {"1": ["Wait ... what", "b]"]}),
        ('pid\tsong\n1\t"A" and "B"\n', {"1": ['"A" and "B"']}),
        ("pid,Track,Song,Artist\n1,1,One,A\n1,2,Two,B\n2,1,Six,C\n", NAMED),
        ('name,tracks\nx,"[1, 2]"\ny,[3]\nx,"[4, 5]"\n', {"x": ["1", "2"], "y": ["3"], "x (#2)": ["4", "5"]}),
        ("pid,tracks\n1,a b\n2,c\n", {"1": ["a", "b"], "2": ["c"]}),
        ("pid,track_id\n1.0,007\n1,7.0\n", {"1": ["007", "7"]}),
        ("pid,track_id\n1,1.0\n1,1.1\n1,1\n", {"1": ["1.0", "1.1", "1"]}),
        ("pid,track_id\n1,a|x\n1,b|y\n", {"1": ["a|x", "b|y"]}),
        ("pid,track_id\n1,{a-1}\n", {"1": ["{a-1}"]}),
        (
            'pid,song\n1,[Untitled]\n1,(Nice Dream)\n1,"Hello, Goodbye"\n',
            {"1": ["[Untitled]", "(Nice Dream)", "Hello, Goodbye"]},
        ),
        ("pid,track_id\n1,a,\n1,b,\n", {"1": ["a", "b"]}),
        ("pid,track_id,\n1,a\n1,b\n", {"1": ["a", "b"]}),
        ('pid, track_name\n"1", "a, b" \n', {"1": ["a, b"]}),
        ('pid\tartist\tsong\n1\t"Weird Al" Yankovic\tEat It\n', {"1": ['"Weird Al" Yankovic - Eat It']}),
        ('pid,title,track_id\n1,"hot, dry\nsun, sea",a\n', {"1": ["a"]}),
        (f"pid,Lied\n1,{uri(1)}\n", {"1": [uri(1)]}),
        ("pid,track_id,added_at\n1,a,2021-02-02\n1,b,\n1,c,2021-01-01\n", {"1": ["a", "b", "c"]}),
        ("pid,track_id,date\n1,a,soon\n1,b,later\n", {"1": ["a", "b"]}),
        (
            "pid,track_id,date\n" + "".join(f"{p},a,2003-01-01\n{p},b,2002-01-01\n{p},c,2001-01-01\n" for p in "12"),
            dict.fromkeys("12", ["a", "b", "c"]),  # noqa: RUF024
        ),
    ],
)
def test_certain_readings(tmp_path, text, right):
    assert lists(corpus_from(written(tmp_path, text))) == right


@pytest.mark.parametrize(
    "cell",
    [
        *("[12, 7]", "[12  7]", "['12' '7']", "('12', '7')", "{12,7}", 'c("12", "7")', "c(12, 7)", "[12.0, 7.0]"),
        *("[np.int64(12), np.int64(7)]", '["12", null, "7"]', "12;7", "12 7", "[{'id': 12}, {'id': 7}]"),
    ],
)
@pytest.mark.parametrize("header", ["track_id", "tracks"])
def test_spellings_of_a_list(header, cell):
    assert lists(corpus_from(pl.DataFrame({"pid": [1], header: [cell]}))) == {"1": ["12", "7"]}


@pytest.mark.parametrize("spell", [list, repr])
def test_lists_of_items_from_spotifys_api(spell):
    tracks = [{"uri": uri(1), "name": None, "artists": []}, {"uri": uri(2), "name": "Two", "artists": [{"name": "B"}]}]
    cell = spell([{"added_at": "2021-01-01", "track": track} for track in tracks])
    corpus = corpus_from(pl.DataFrame({"pid": [1], "items": [cell]}))
    assert (lists(corpus), lists(corpus, "artist")) == ({"1": [uri(1), uri(2)]}, {"1": [None, "B"]})


def test_a_list_far_down_is_found(tmp_path, monkeypatch):
    monkeypatch.setattr(delimited, "SAMPLE_BYTES", 20)
    text = "pid,track_id\n" + "1,a\n" * 30 + "2,\"['b', 'c']\"\n"
    assert lists(corpus_from(written(tmp_path, text))) == {"1": ["a"] * 30, "2": ["b", "c"]}


@pytest.mark.parametrize(
    ("text", "message", "settings", "right"),
    [
        (
            "pid,track_id,track_name\n1,a,One\n2,a,Two\n",
            "row 3: the track id 'a' stands for 'One' and for 'Two'.*--column track=none",
            {"columns": {"track": "none"}},
            {"1": ["One"], "2": ["Two"]},
        ),
        (
            "pid,user,track_id\n1,u,a\n1,v,b\n",
            "two owners",
            {"columns": {"user": "user"}},
            {"u / 1": ["a"], "v / 1": ["b"]},
        ),
        ("pid,user,track_id\n1,u,a\n1,v,b\n", "columns.user", {"columns": {"user": "none"}}, {"1": ["a", "b"]}),
        (
            "pid,pos,track_id\n1,2,a\n1,1,b\n1,2,c\n",
            "row 4.*position 2 twice",
            {"columns": {"position": "pos"}},
            {"1": ["b", "a", "c"]},
        ),
        (
            "name,pos,track_id\nx,0,a\nx,0,b\nx,1,c\nx,1,d\n",
            "columns.position",
            {"columns": {"position": "none"}},
            {"x": list("abcd")},
        ),
        ("pid,track_id\n1,a,b\n1,c\n", "row 2: 3 cells.*skip_malformed", {"skip_malformed": True}, {"1": ["c"]}),
        ('pid,track_id\n1,"a\n1,c\n', "row 2: a quote", {"skip_malformed": True}, {"1": ["c"]}),
        ('pid,tracks\n1,"[1, 2, ...]"\n2,[3]\n', "cut short", {"skip_malformed": True}, {"2": ["3"]}),
        (
            "pid,track_id,added\n1,a,02/01/2021\n1,b,01/02/2021\n",
            "day or its month",
            {"date_format": "%m/%d/%Y"},
            {"1": ["b", "a"]},
        ),
        (
            "pid,track_id,added\n1,a,13/01/2021\n1,b,01/13/2021\n",
            "row 3.*not a date",
            {"columns": {"added_at": "none"}},
            {"1": ["a", "b"]},
        ),
        ("pid,song\n1,Ђ Ѓ\n".encode("cp1251"), "--encoding", {"encoding": "cp1251"}, {"1": ["Ђ Ѓ"]}),
    ],
)
def test_a_refusal_names_the_setting_that_mends_it(tmp_path, text, message, settings, right):
    with pytest.raises(InputError, match=message):
        corpus_from(written(tmp_path, text))
    assert lists(corpus_from(tmp_path / "t.csv", **settings)) == right


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("pid,track_id\n1,1.23457E+11\n", "lost its last digits"),
        ("pid,name,tracks\n1,x,25\n2,y,31\n", "needs a track column"),
        ("title,artist,track_id\nOne,A,a\nTwo,B,b\n", "needs a playlist column"),
        ("pid,track_ids,artists\n1,\"['a', 'b', 'c']\",\"['A', 'B']\"\n", "more or fewer items"),
    ],
)
def test_refusals(tmp_path, text, message):
    with pytest.raises(InputError, match=message):
        corpus_from(written(tmp_path, text))


def test_the_order_of_day_and_month_may_show_far_down(tmp_path, monkeypatch):
    monkeypatch.setattr(delimited, "BATCH_BYTES", 40)
    text = "pid,track_id,added_at\n1,a,01/02/2021\n1,b,02/01/2021\n" + "2,a,03/04/2021\n" * 9 + "2,b,13/04/2021\n"
    assert lists(corpus_from(written(tmp_path, text)))["1"] == ["b", "a"]


@pytest.mark.parametrize(
    ("header", "cell"),
    [
        ("Duration (ms)", "222,000"),
        ("duration", "222000"),
        ("duration", "222"),
        ("duration_ms", "222.000"),
        ("duration", "222 s"),
        ("Time", "222"),
        ("Length", "3:42"),
        ("duration_min", "3.7"),
    ],
)
def test_durations(header, cell):
    corpus = corpus_from(pl.DataFrame({"pid": [1], "track_id": ["a"], header: [cell]}))
    assert corpus.tracks.collect()["duration_ms"].to_list() == [222_000]


def test_a_playlists_own_figures_are_not_taken_for_its_tracks(tmp_path):
    rows = "1,a,400000,2020-01-01,2021-01-01\n1,b,400000,2020-01-01,2021-03-03\n2,c,9000,2020-05-05,\n"
    corpus = corpus_from(written(tmp_path, "pid,track_id,duration_ms,created_at,updated_at\n" + rows))
    assert (corpus.tracks.collect()["duration_ms"].count(), corpus.added_at) == (0, None)
    assert corpus.playlists.collect()["modified_at"].to_list() == [1614729600, None]


def test_playlists_of_one_title_keep_their_own_followers(tmp_path):
    corpus = corpus_from(written(tmp_path, "name,pos,track_id,num_followers\nx,0,a,9\nx,1,b,9\nx,0,c,4\ny,0,a,\n"))
    assert corpus.playlists.collect()["followers"].to_list() == [9, 4, None]


def test_one_line_says_how_it_was_read_and_skipped_rows_are_listed(tmp_path, caplog):
    caplog.set_level(logging.INFO)
    path = written(tmp_path, ("pid;Song;x\n1;É a;\n" + "1;b\n" * 12).encode("cp1252"))
    corpus_from(path, skip_malformed=True)
    line, *listed, more = caplog.messages
    counts = "1 playlist, 1 entry, 1 track, 12 rows skipped (malformed: 12)"
    assert line == f"{path} (Windows-1252 text): 'pid' as playlist, 'Song' as track_name; {counts}"
    assert listed == [f"{path}, row {row} is skipped (2 cells under a header of 3): '1;b'" for row in range(3, 15)]
    assert "other 2 skipped rows" in more


@pytest.mark.parametrize(
    "ids",
    [
        pl.Series([7, 12], dtype=pl.Int32),
        pl.Series([7, 2**63], dtype=pl.UInt64),
        pl.Series(["7", "12"]),
        pl.Series([uuid.UUID(int=7).bytes, b"0xab"]),
        pl.Series([f"{7:022d}", f"{12:022d}"]),
        pl.Series([f"https://open.spotify.com/track/{7:022d}?si=1", uri(12)]),
    ],
)
def test_ids_come_back_as_they_were_given(tmp_path, ids):
    corpus_from(pl.DataFrame({"pid": ids, "track_id": ids})).save(tmp_path)
    corpus = corpus_from(pl.DataFrame({"pid": [0], "track_id": [0]})).load(tmp_path)
    tracks = corpus.own_track_ids.gather(corpus.sequences.ids)
    assert tracks.dtype == corpus.own_playlist_ids.dtype == ids.dtype
    assert sorted(zip(corpus.own_playlist_ids, tracks, strict=True)) == sorted(zip(ids, ids, strict=True))


def test_pandas_with_an_index_gaps_and_mixed_objects():
    frame = pd.DataFrame(
        {"pid": [5, 5, 6], "track_id": [12, None, 7], "track_name": [1979, "x", "Tusk"], 3: [{}, (), 1]}
    )
    corpus = corpus_from(frame.set_index("pid"))
    assert lists(corpus, "name") == {"5": ["1979"], "6": ["Tusk"]}
    assert corpus.own_track_ids.to_list() == [12, 7]


def test_a_partitioned_folder(tmp_path):
    rows = pl.DataFrame({"playlist_id": ["007", "7", "a/b", "7"], "track_id": [1, 2, 3, 4]})
    rows.write_parquet(tmp_path, partition_by="playlist_id")
    for file in tmp_path.rglob("*.parquet"):
        pl.read_parquet(file.read_bytes()).drop("playlist_id").write_parquet(file)
    (tmp_path / "_temporary").mkdir()
    written(tmp_path / "_temporary", "half", "part-0.parquet")
    assert kind_of(tmp_path) == "table"
    assert lists(corpus_from(tmp_path)) == {"007": ["1"], "7": ["2", "4"], "a/b": ["3"]}
    written(tmp_path, "PAR1 half", "part-1.parquet")
    with pytest.raises(InputError, match=r"part-1\.parquet cannot be read"):
        corpus_from(tmp_path)
    written(tmp_path, "{}", "mpd.slice.0-999.json")
    assert kind_of(tmp_path) == "mpd"


@pytest.mark.parametrize(
    ("columns", "pids", "titles", "tracks"),
    [
        ({"pid": [9, 3], "title": ["gym", "sleep"]}, [9, 3], ["gym", "sleep"], [[], []]),
        ({"title": ["gym", "sleep"]}, ["gym", "sleep"], ["gym", "sleep"], [[], []]),
        ({"pid": [9, 3], "title": ["gym", None], "track_id": [None, 4]}, [9, 3], ["gym", None], [[], ["4"]]),
        ({"pid": [9, 3], "title": ["gym", "x"], "tracks": [[], [4, 2]]}, [9, 3], ["gym", "x"], [[], ["4", "2"]]),
        ({"tracks": [[4, 2], [3]]}, [0, 1], [None, None], [["4", "2"], ["3"]]),
        ({"track_id": [4, 2]}, [0], [None], [["4", "2"]]),
        ({"track_id": [4, None], "name": ["One", "Two"], "artist": ["A", "B"]}, [0], [None], [["4", "B - Two"]]),
    ],
)
def test_queries_may_lack_tracks_or_playlists(columns, pids, titles, tracks):
    part = read_playlists(pl.DataFrame(columns), partial=True)
    assert (part.own_playlist_ids.to_list(), part.playlists["title"].to_list()) == (pids, titles)
    assert [part.tracks["track_uri"].gather(part.sequences.row(row)).to_list() for row in range(len(pids))] == tracks
    assert part.tracks["artist_name"].drop_nulls().to_list() == columns.get("artist", [])

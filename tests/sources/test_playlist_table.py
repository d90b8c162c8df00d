import numpy as np
import polars as pl
import pytest

from segue.data.corpus import Corpus
from segue.errors import InputError
from segue.sources.tables import delimited
from tests.sources.reading import corpus_from, lists, written
from tests.support import snakemake, uri


def corpus(folder, text, **columns):
    return corpus_from(written(folder, text), columns=columns)


def test_ids_stay_text_and_rows_give_the_order(tmp_path):
    made = corpus(tmp_path, "Playlist;Track\n1;7\n01;9\n1;007\n1;7\n")
    assert lists(made) == {"1": ["7", "007", "7"], "01": ["9"]}


def test_shuffled_rows_in_many_batches_equal_a_plain_loop(tmp_path, monkeypatch):
    monkeypatch.setattr(delimited, "BATCH_BYTES", 512)
    rng = np.random.default_rng(0)
    rows = [(f"p{rng.integers(30)}", f"t{rng.integers(90)}", int(place)) for place in rng.permutation(600)]
    named = rng.random(len(rows)) < 0.3
    lines = [f"{p},{t},{place},{t.upper() * int(name)}\n" for (p, t, place), name in zip(rows, named, strict=True)]
    made = corpus(tmp_path, "pid,track_id,pos,track_name\n" + "".join(lines))
    expected = {}
    for playlist, track, _ in sorted(rows, key=lambda row: row[2]):
        expected.setdefault(playlist, []).append(track)
    assert lists(made) == expected
    names = dict(made.tracks.select("uri", "name").drop_nulls().collect().rows())
    assert names == {row[1]: row[1].upper() for row, name in zip(rows, named, strict=True) if name}


@pytest.mark.parametrize("missing", ["NA", "undefined", "NULL"])
def test_a_word_for_no_value_is_no_id_but_may_be_a_name(tmp_path, missing):
    rows = f"1,{1:022d},{missing},Ann\n1,{missing},a,Bob\n2,{missing},a,Bob\n2,{2:022d},{missing},{missing}\n"
    made = corpus(tmp_path, "pid,track_id,artist_id,artist_name\n" + rows)
    assert lists(made) == {"1": [uri(1)], "2": [uri(2)]}
    assert made.describe_tracks(np.arange(2))["artist"].to_list() == ["Ann", missing]
    assert lists(corpus(tmp_path, f"playlist,track\n{missing},7\n")) == {missing: ["7"]}
    with pytest.raises(InputError, match="row 3: the playlist is empty"):
        corpus(tmp_path, f"pid,track\n1,7\n{missing},8\n")


def test_spotify_ids_become_uris_and_other_rows_are_counted(tmp_path, caplog):
    ids = [uri(1), f"{1:022d}", f"https://open.spotify.com/track/{2:022d}?si=x", "spotify:local:a:b:c:1", ""]
    made = corpus(tmp_path, "pid,track_uri\n" + "".join(f"1,{each}\n" for each in ids))
    assert lists(made) == {"1": [uri(1), uri(1), uri(2)]}
    assert "1 playlist, 3 entries, 2 tracks, 2 rows skipped (no track: 1, local file: 1)" in caplog.text


@pytest.mark.parametrize("header", ["trackname", "track"])
def test_names_alone_keep_namesakes_apart(tmp_path, header):
    made = corpus(tmp_path, f"user_id,artistname,{header},playlistname\nu,A,My Song,Mix\nv,B,My Song,Mix\n")
    assert lists(made) == {"u / Mix": ["A - My Song"], "v / Mix": ["B - My Song"]}
    assert made.titles.to_list() == ["Mix", "Mix"]
    assert made.describe_tracks(np.array([1])).select("name", "artist").rows() == [("My Song", "B")]


def test_the_config_names_columns(tmp_path):
    made = corpus(tmp_path, "Liste,Lied,title\nx,1,One\nx,2,Two\n", playlist="liste", track="Lied", track_name="title")
    assert lists(made) == {"x": ["1", "2"]}
    assert made.titles.to_list() == [None]


@pytest.mark.parametrize(
    ("text", "columns", "message"),
    [
        ("a,track\n1,2\n", {}, "needs a playlist column.*'a', 'track'"),
        ("pid,b\n1,2\n", {}, "needs a track column"),
        ("pid,track\n1,2\n", {"title": "nom"}, "columns.title"),
        ("pid,track\n1,2\n,3\n", {}, "row 3: the playlist is empty"),
        ("pid,track\n1,\n", {}, "no row with a track"),
        ("pid,track,pos\n1,2,1.000\n", {}, "'1.000' is not a plain whole number"),
        ("pid,track,pos\n1,2,\n", {}, "position is empty"),
        ("pid,track,title\n1,1,One\n1,2,One\n1,3,Two\n", {}, "row 4: the title 'Two'.*columns.track_name"),
    ],
)
def test_bad_tables(tmp_path, text, columns, message):
    with pytest.raises(InputError, match=message):
        corpus(tmp_path, text, **columns)


def test_the_workflow_reads_a_table_and_leaves_out_title_methods(tmp_path):
    (tmp_path / "t.csv").write_text("Liste;track\n1;a\n1;b\n")
    (tmp_path / "f.csv").write_text("id,energy,loudness,tempo\nb,1,2,3\n")
    config = ["playlists=t.csv", "audio_features=f.csv", "columns={playlist: Liste}", "results=out"]
    printed = snakemake(tmp_path, "--config", *config, "--", "out/tables/audio_features.parquet")
    assert "'Liste' as playlist, 'track' as track; 1 playlist, 2 entries, 2 tracks" in printed
    assert "left out for want of titles: string_match" in printed
    assert lists(Corpus.load(tmp_path / "out/corpora/full")) == {"1": ["a", "b"]}
    assert pl.read_parquet(tmp_path / "out/tables/audio_features.parquet").rows() == [(1, 1, 2, 3)]

"""Three nights in one folder: the first build, a refused input, and a refresh."""

import json

import polars as pl
import pytest

import segue
from segue.app.cli import main
from segue.data import served
from segue.data.corpus import Corpus
from tests.library.tables import table_of
from tests.support import planned, random_playlists, snakemake

LISTS, TITLES = random_playlists(5, 306, 900, 30)
MAIN = {
    "queries": 200,
    "fewest_playlists": 50,
    "neighbours": 50,
    "candidates": 500,
    "neural": {"dimensions": 8, "epochs": 2},
}
NAMES = {"track_name": {"Song 1": "The Girl From Ipanema", "Song 2": "The Girl From Ipanema - Single Version"},
         "artist_name": {"Artist 0": "Stan Getz", "Artist 30": "Coldplay"}}  # fmt: skip


def named(table):
    return table.with_columns(pl.col(column).replace(names) for column, names in NAMES.items())


YESTERDAY = named(table_of(LISTS[:300], TITLES[:300]))
TODAY = named(table_of([*LISTS[:-1], [-1, *LISTS[-1]]], TITLES))
CATALOGUE = named(table_of([[track + 0.5 for track in range(0, 900, 9)]], [None])).select(
    (pl.col("track_id") - 0.5).cast(pl.Int64), "track_name", pl.col("artist_name").str.strip_suffix(".0")
)
QUERIES = table_of([LISTS[0][:3], LISTS[1][:1], LISTS[2][:9]], ["rock", "party", "gym"], 5000)
RULES = {"n": 12, "max_per_artist": 3}


@pytest.fixture(scope="module")
def nights(tmp_path_factory):
    folder = tmp_path_factory.mktemp("nights")
    for name, table in {"day1": YESTERDAY, "day2": TODAY, "new": QUERIES, "catalogue": CATALOGUE}.items():
        table.write_csv(folder / f"{name}.csv")
    (folder / "bad.csv").write_text(TODAY.write_csv() + "1,one,cell,too,many,here\n")
    (folder / "gone.txt").write_text("0\n15\n")
    config = {"results": "out", "tracks": "catalogue.csv", "recommend": RULES | {"exclude": "gone.txt"}}
    (folder / "nightly.json").write_text(json.dumps(config))

    def night(*keys, run=snakemake, **options):
        return run(folder, "--configfile", "nightly.json", "--config", *keys, "--", "recommend", **options)

    def state():
        results = folder / "out"
        return {
            "model": segue.load(results),
            "table": pl.read_parquet(results / "recommendations/main.parquet"),
            "playlists": Corpus.load(results / "corpora/full").size,
            "source": (results / "source.json").read_text(),
        }

    night("playlists=day1.csv", "shards=2", f"methods={json.dumps({'main': MAIN})}")
    first = state()
    refusal = night("playlists=bad.csv", "refresh=true", fails=True)
    TODAY.head(len(TODAY) // 2).write_csv(folder / "half.csv")
    cut_short = night("playlists=half.csv", "refresh=true", fails=True)
    refused = state()
    refresh = ("playlists=day2.csv", "refresh=true", "queries=new.csv")
    jobs = night(*refresh, run=planned)
    night(*refresh)
    return {"folder": folder, "again": lambda: night(*refresh)} | {
        "first": first, "refusal": refusal, "cut short": cut_short, "refused": refused, "jobs": jobs,
        "refreshed": state(),
    }  # fmt: skip


def test_the_target_writes_the_librarys_table_whatever_the_shards(nights):
    first = nights["first"]
    assert first["table"].equals(first["model"].recommend(exclude=[0, 15], **RULES))
    assert len(first["table"]) == 300 * RULES["n"]
    assert first["model"].corpus.new_tracks.sum() == 100


def test_a_refused_input_loses_nothing(nights):
    first, refused = nights["first"], nights["refused"]
    assert "bad.csv" in nights["refusal"]
    assert "down from 300" in nights["cut short"]
    assert refused["model"].version.name == first["model"].version.name
    assert refused["table"].equals(first["table"])
    assert (refused["playlists"], refused["source"]) == (300, first["source"])


def test_a_refresh_trains_nothing_and_is_the_librarys(nights):
    rules = {job.partition("/")[0] for job in nights["jobs"]}
    assert rules == {"ingest_table", "ingest_queries", "refresh_model", "recommend_tracks", "write_recommendations"}
    expected = nights["first"]["model"].refreshed(TODAY, tracks=CATALOGUE).recommend(QUERIES, exclude=[0, 15], **RULES)
    assert nights["refreshed"]["table"].equals(expected)
    assert nights["refreshed"]["model"].corpus.size == 306


def test_a_run_with_nothing_to_do_serves_what_a_killed_one_had_built(nights):
    results = nights["folder"] / "out"
    (results / "served/current.json").write_text(
        json.dumps({"format": 1, "versions": [nights["first"]["model"].version.name]})
    )
    assert segue.load(results).corpus.size == 300
    assert "Nothing to be done" in nights["again"]()
    assert (segue.load(results).corpus.size, len(served.listed(results))) == (306, 1)


def test_reasons_name_what_the_playlist_has(nights):
    table = nights["first"]["model"].recommend(QUERIES, n=40)
    for playlist, artist, reason in table.select("playlist_id", "artist_name", "reason").iter_rows():
        seeds = named(QUERIES).filter(playlist_id=playlist)
        songs = {f'Goes with "{name}" by {by}' for name, by in seeds.select("track_name", "artist_name").iter_rows()}
        title = f'Fits the title "{seeds["playlist_name"][0]}"'
        assert reason in ({f"More by {artist}"} if artist in seeds["artist_name"] else {*songs, title})


def continued(nights, lines, capsys, *options):
    (file := nights["folder"] / "playlist.txt").write_text(lines)
    assert main(["continue", str(file), "--results", str(nights["folder"] / "out"), "--format", "json", *options]) == 0
    return json.loads(capsys.readouterr().out)["tracks"]


def test_new_songs_of_a_known_artist_give_music_like_that_artists(nights, capsys):
    """Coldplay has the tracks 360 to 371, and its playlists have mostly those from there to 540."""
    lines = "Coldplay - Higher Power\nColdplay - My Universe\nColdplay - Orphans\n"
    tracks = continued(nights, lines, capsys)
    assert sum(360 <= int(track["uri"]) // 5 < 540 for track in tracks) >= 14
    assert {track["reason"] for track in tracks} >= {"More by Coldplay", "Goes with Coldplay"}


def test_no_other_release_of_the_playlists_own_song_is_suggested(nights, capsys):
    def ipanemas(*options):
        tracks = continued(nights, "Stan Getz - The Girl From Ipanema\n", capsys, "-n", "200", *options)
        return [track["name"] for track in tracks if "Ipanema" in track["name"]]

    assert ipanemas("--other-versions") == ["The Girl From Ipanema - Single Version"]
    assert ipanemas() == []

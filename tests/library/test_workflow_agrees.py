"""The library and the workflow give the same lists from the same table and settings."""

import gzip
import json

import polars as pl
import pytest

import segue
from tests.library.tables import manual_example
from tests.support import entry, random_playlists, snakemake, write_challenge

pytestmark = pytest.mark.long

LISTS, TITLES = random_playlists(5, 450, 1500, 40)
PLAYLISTS = pl.DataFrame(
    {"playlist_id": pid, "playlist_name": title} | entry(track, pos)
    for pid, (tracks, title) in enumerate(zip(LISTS, TITLES, strict=True))
    for pos, track in enumerate(tracks)
)
SETTINGS = {
    "als_mf": {"factors": 16},
    "title_mf": {"factors": 8},
    "main": {
        "queries": 300,
        "fewest_playlists": 50,
        "neighbours": 100,
        "candidates": 500,
        "neural": {"dimensions": 8, "epochs": 2},
    },
}
METHODS = {"switch": "switch", "main": "main", "mine": "mymodel:Together"}


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    folder = tmp_path_factory.mktemp("agreement")
    PLAYLISTS.write_parquet(folder / "playlists.parquet")
    seeds = [[], LISTS[0][:1], LISTS[1][:5], [*LISTS[2][:2], 99_999]]
    write_challenge(folder / "challenge.json", seeds, ["rock", "gym", None, "party"])
    (folder / "mymodel.py").write_text(manual_example("class Together"))
    config = {"playlists": "playlists.parquet", "challenge": "challenge.json", "results": "out", "methods": SETTINGS}
    (folder / "config.json").write_text(json.dumps(config | {"variants": {"mine": {"method": METHODS["mine"]}}}))
    snakemake(folder, "--configfile", "config.json", "--", *(f"out/submissions/{name}.csv.gz" for name in METHODS))
    return folder


@pytest.mark.parametrize("name", METHODS)
def test_the_library_gives_the_lists_of_the_submission(folder, own_module, name):
    own_module((folder / "mymodel.py").read_text())
    lines = gzip.decompress((folder / f"out/submissions/{name}.csv.gz").read_bytes()).decode().splitlines()
    submitted = {int(pid): tracks for pid, *tracks in (line.split(",") for line in lines[1:])}
    assert len(submitted) == 4
    for model in (
        segue.fit(PLAYLISTS, METHODS[name], methods=SETTINGS),
        segue.load(folder / "out", name, trust="mymodel"),
    ):
        table = model.recommend(folder / "challenge.json", 500, other_versions=True)
        assert dict(table.group_by("playlist_id").agg("track_id").iter_rows()) == submitted

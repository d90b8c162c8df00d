"""The manual's way from a table with dates to a report, and the library beside it."""

import re
from datetime import datetime

import polars as pl
import pytest
import yaml
from bs4 import BeautifulSoup

import segue
from segue.pipeline.config import merged, read_yaml
from tests.library.tables import manual_example, table_of
from tests.support import ROOT, planned, random_playlists, snakemake

pytestmark = pytest.mark.long

MANUAL = re.search(r"```yaml\n(# compare.yaml.*?)```", (ROOT / "docs/evaluation.md").read_text(), re.S)[1]
NETWORK = {"dimensions": 8, "epochs": 1}
RANKER = {
    "neighbours": 30,
    "candidates": 500,
    "queries": 200,
    "units": 8,
    "fewest_playlists": 20,
    "networks": 1,
    "neural": NETWORK,
}
METHODS = {
    "main": RANKER,
    "neural": NETWORK,
    "als_mf": {"factors": 8},
    "ials": {"factors": 8},
    "tuned": {"parts": ["idf_knn", "item_cf"], "evaluations": 10},
}
TEST = {"protocol": "time", "date": "2024-03-01", "measure": "recall@20"}
ARGUMENTS = ("--configfile", "compare.yaml", "small.yaml")


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    folder = tmp_path_factory.mktemp("time")
    day = pl.col("playlist_id") % 50 + pl.int_range(pl.len()).over("playlist_id")
    table = table_of(*random_playlists(1, 300, 900, 50))
    table.with_columns(added_at=datetime(2024, 1, 10) + pl.duration(days=day)).write_csv(folder / "playlists.csv")
    theirs = segue.evaluate(folder / "playlists.csv", "popularity", **TEST)
    segue.fit(theirs.training, "popularity").recommend(theirs.queries, n=20).write_parquet(folder / "theirs.parquet")
    discover = read_yaml([ROOT / "config/demo/discover.yaml"])
    small = merged(discover, {"discover": {"embeddings": ["sif"], "map_points": 50}})
    small |= {"methods": METHODS, "outside": {"theirs": {"file": "theirs.parquet"}}}
    (folder / "small.yaml").write_text(yaml.safe_dump(small))
    (folder / "compare.yaml").write_text(MANUAL)
    (folder / "mymodel.py").write_text(manual_example("class Together"))
    snakemake(folder, *ARGUMENTS)
    return folder


def test_the_report_compares_main_with_the_users_method(folder):
    page = BeautifulSoup((folder / "out/report.html").read_bytes(), "html.parser")
    headline = " ".join(page.select_one("#headline").text.split())
    for expected in ("in Recall@20", "gained from 2024-03-01 on", "Against mine", "Against theirs", "count as misses"):
        assert expected in headline
    assert "was not trained" not in headline
    assert "Our listeners' playlists: 300 playlists" in page.header.text
    assert re.search(r"ran (on|from) 20\d\d-.* core", page.select_one("#costs").text)
    assert not planned(folder, *ARGUMENTS)


def test_the_library_gives_the_same_scores(folder):
    ours = segue.evaluate(folder / "playlists.csv", ["tuned", "switch"], settings=METHODS, **TEST).methods
    scores = dict(pl.read_csv(folder / "out/evaluation/large2/methods.csv").select("method", "map@20").rows())
    assert dict(ours.select("method", "map@20").rows()) == pytest.approx(
        {name: scores[name] for name in ours["method"]}
    )
    assert scores["theirs"] == scores["popularity"] > 0


def test_the_exported_test_ends_at_the_date(folder):
    snakemake(folder, *ARGUMENTS, "--", "export_test")
    training, queries = (
        pl.read_parquet(folder / f"out/samples/large2/{name}.parquet") for name in ("training", "queries")
    )
    table = pl.read_csv(folder / "playlists.csv").filter(pl.col("added_at") < "2024-03-01")
    assert sorted(training.select("playlist_id", "track_id").rows()) == sorted(
        table.select("playlist_id", "track_id").rows()
    )
    assert len(queries) and queries.join(training, ["playlist_id", "position", "track_id"], "anti").is_empty()

"""No file of the user's may lie where a run writes."""

from pathlib import Path

import polars as pl
import pytest

from segue.errors import InputError
from segue.pipeline.config import merged
from segue.pipeline.inputs import find_inputs
from segue.pipeline.overlap import check_overlap
from tests.support import snakemake, write_slice

TABLE = "playlist_id,track_id\n1,a\n1,b\n"
KEYS = {
    "playlists": lambda path: {"playlists": path},
    "challenge": lambda path: {"challenge": path},
    "audio_features": lambda path: {"audio_features": path},
    "artist_genres": lambda path: {"artist_genres": path},
    "outside.mine.file": lambda path: {"outside": {"mine": {"sample": "small", "file": path}}},
    "discover.genres.parents": lambda path: {"discover": {"genres": {"parents": path}}},
    "crawl_dir": lambda path: {"crawl_dir": path},
    "crawl.terms": lambda path: {"crawl": {"terms": path}},
    "crawl.login_file": lambda path: {"crawl": {"login_file": path}},
}


def written(path):
    Path(path).parent.mkdir(parents=True, exist_ok=True)
    Path(path).write_text(TABLE)
    return path


def linked(link, target):
    Path(link).parent.mkdir(parents=True, exist_ok=True)
    Path(link).symlink_to(Path(target).absolute())
    return link


@pytest.fixture
def check(defaults, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)

    def check(changes):
        config = merged(defaults | {"playlists": written("playlists.csv"), "results": "out"}, changes)
        check_overlap(config, find_inputs(config))

    return check


@pytest.mark.parametrize("key", KEYS)
def test_each_key_is_refused_inside_an_output_but_not_beside_it(check, key):
    check(KEYS[key](written("out/mine.csv")))
    with pytest.raises(InputError, match=f"^{key}: a run may delete or overwrite out/corpora/full/mine.csv"):
        check(KEYS[key](written("out/corpora/full/mine.csv")))


@pytest.mark.parametrize(
    "arrange",
    [
        lambda: written("out/tables/audio_features.parquet"),
        lambda: written("out/logs/ingest_table.log"),
        lambda: written("out/benchmarks/ingest_table.tsv"),
        lambda: written("out/report.html"),
        lambda: written("out/.report.html.partial/mine.csv"),
        lambda: written("out/source.json"),
        lambda: written("out/tables/../tables/mine.csv"),
        lambda: linked("mine.csv", written("out/models/full/s_knn/mine.csv")),
        lambda: linked("out/corpora/full/mine.csv", written("mine.csv")),
        lambda: linked("out/jobs/ingest_table.json", written("mine.csv")) and "mine.csv",
        lambda: linked("out/models/full", "disk") and written("disk/s_knn/mine.csv"),
        lambda: linked("out", "disk") and written("disk/tables/mine.csv"),
    ],
)
def test_every_way_into_an_output_is_refused(check, arrange):
    with pytest.raises(InputError, match=r"^audio_features: a run may delete"):
        check({"audio_features": arrange()})


def test_a_folder_of_slices_may_hold_the_results_but_no_slice_in_them(check):
    write_slice(Path("data"), 0, [[1]], ["a"])
    check({"playlists": "data", "results": "data/out"})
    write_slice(Path("data/out/parts/0"), 1000, [[1]], ["a"])
    with pytest.raises(InputError, match=r"overwrite .*mpd\.slice\.1000"):
        check({"playlists": "data", "results": "data/out"})


def test_the_workflow_refuses_before_any_job(tmp_path):
    table, features = written(tmp_path / "playlists.csv"), written(tmp_path / "out/tables/audio_features.parquet")
    (tmp_path / "out/source.json").write_text(f'{{"playlists": "{table}"}}')
    printed = snakemake(
        tmp_path, "--config", f"playlists={table}", f"audio_features={features}", "results=out", fails=True
    )
    assert printed.splitlines()[-1].startswith("segue: audio_features: a run may delete")
    assert features.read_text() == TABLE


def test_a_parquet_folder_may_not_hold_the_results(check):
    Path("table").mkdir()
    pl.read_csv(TABLE.encode()).write_parquet("table/part-0.parquet")
    check({"playlists": "table"})
    with pytest.raises(InputError, match="would be read as a part of it"):
        check({"playlists": "table", "results": "table/out"})

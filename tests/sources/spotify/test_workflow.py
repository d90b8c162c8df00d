"""The crawl targets, through Snakemake."""

import json
import os
import subprocess
import sys

import polars as pl
import pytest
import requests

from segue.data.corpus import Corpus
from segue.sources.spotify.checkpoint import FILE, sizes
from segue.sources.spotify.crawls import crawl_features
from tests.standin.api import BASIC, SECRET, TOKEN
from tests.standin.catalogue import Catalogue, id_of
from tests.standin.crawler import fetched
from tests.support import ROOT, planned, snakemake, write_slice


@pytest.fixture
def work(tmp_path):
    (tmp_path / "work").mkdir()
    return tmp_path / "work"


@pytest.fixture
def configure(server, tmp_path, folder, work):
    """Writes a config file for the stand-in, and returns the arguments that name it."""

    def arguments(**changes):
        config = {"crawl_dir": str(folder), "crawl": server.config(tmp_path, **changes)}
        (work / "crawl.json").write_text(json.dumps(config))
        return "--configfile", "crawl.json"

    return arguments


def log_in(work, *arguments):
    command = [sys.executable, "-m", "snakemake", "crawl_login", "-s", ROOT / "Snakefile", "-c1", *arguments]
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "stderr": subprocess.STDOUT}
    with subprocess.Popen(command, cwd=work, env=os.environ, text=True, **pipes) as process:
        address = next(line for line in process.stdout if line.startswith("http://127.0.0.1")).strip()
        printed, _ = process.communicate(requests.get(address, allow_redirects=False).headers["Location"] + "\n")
    assert process.returncode == 0, printed
    return printed


def test_all_crawls_run_in_order_and_leave_no_secret_and_no_results(server, configure, work, folder, monkeypatch):
    monkeypatch.setenv("SEGUE_LOG_LEVEL", "DEBUG")
    server.api.needs_login = True
    loud = ["--verbose", "--printshellcmds", "--skip-script-cleanup", *configure(with_genres=False, attempts=30)]
    printed = log_in(work, *loud)
    server.misbehave(0.2)
    printed += snakemake(work, "crawl_features", "crawl_genres", "crawl_playlists", *loud)
    assert all(sizes(folder).values())
    assert not (work / "results").exists()
    assert "DEBUG attempt 1" in (folder / "runs/logs/crawl_playlists.log").read_text()

    server.fault = lambda url: None
    server.api.refresh_tokens.clear()
    server.catalogue = server.api.catalogue = Catalogue(term_count=4)
    configure()
    before = fetched(folder)["pages"]
    printed += snakemake(work, "crawl_playlists", *loud, fails=True)
    assert "segue: the login has expired" in printed
    assert fetched(folder)["pages"] == before

    written = [path.read_bytes() for top in (work, folder) for path in top.rglob("*") if path.is_file()]
    assert len(written) > 15
    for secret in (SECRET, BASIC, TOKEN):
        assert not any(secret.encode() in content for content in (*written, printed.encode()))


@pytest.mark.long
def test_only_what_grew_is_ingested_again(server, crawl, settings, work, folder, configure):
    features, genres = (f"results/crawl/tables/{table}.parquet" for table in ("audio_features", "artist_genres"))
    arguments = [features, genres, *configure(), "--config", f"playlists={folder}"]
    crawl(playlists_per_term=5)
    crawl_features(folder, settings(max_requests=1))
    snakemake(work, *arguments)
    corpus = Corpus.load(work / "results/crawl/corpora/full")
    assert corpus.size == 12
    track, energy = pl.read_parquet(work / features).select("track", "energy").row(0)
    assert energy == pytest.approx(server.catalogue.features_of(int(corpus.track_uris[track][-22:]))["energy"])
    assert pl.read_parquet(work / genres).row(1) == (1, ["indie rock", "rock"])

    assert not planned(work, *arguments)
    crawl_features(folder, settings())
    assert set(planned(work, *arguments)) == {"ingest_audio_features"}
    crawl()
    assert set(planned(work, *arguments)) == {"ingest_crawl", "ingest_audio_features", "ingest_artist_genres"}


@pytest.mark.long
def test_another_corpus_gets_its_features_and_snakemake_cannot_lose_them(server, configure, work, folder):
    write_slice(work / "mpd", 0, [[1, 2, 4], [2, 3]], ["a", "b"])
    arguments = [*configure(), "--config", "playlists=mpd", f"audio_features={folder}"]
    snakemake(work, "crawl_features", *arguments)
    assert [asked.url.partition("=")[2] for asked in server.asked] == [",".join(map(id_of, [2, 1, 3, 4]))]
    before = (folder / FILE).read_bytes()
    snakemake(work, "crawl_features", "--delete-all-output", *arguments)
    assert not (work / "results/mpd/corpora/full").exists()
    snakemake(work, "crawl_features", "results/mpd/tables/audio_features.parquet", "--forceall", *arguments)
    assert len(pl.read_parquet(work / "results/mpd/tables/audio_features.parquet")) == 3
    assert (folder / FILE).read_bytes() == before
    assert len(server.asked) == 1

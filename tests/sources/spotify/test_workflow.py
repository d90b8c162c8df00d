"""The crawl targets, through Snakemake."""

import json
import os
import subprocess
import sys

import pytest
import requests

from segue.sources.spotify.checkpoint import sizes
from tests.standin.api import BASIC, SECRET, TOKEN
from tests.standin.crawler import fetched
from tests.support import ROOT, snakemake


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
    server.catalogue = server.api.catalogue = type(server.catalogue)(term_count=4)
    before, _ = fetched(folder)["pages"], configure()
    printed += snakemake(work, "crawl_playlists", *loud, fails=True)
    assert "segue: the login has expired" in printed
    assert fetched(folder)["pages"] == before

    written = [path.read_bytes() for top in (work, folder) for path in top.rglob("*") if path.is_file()]
    assert len(written) > 15
    for secret in (SECRET, BASIC, TOKEN):
        assert not any(secret.encode() in content for content in (*written, printed.encode()))


def test_a_crawl_is_not_kept_where_results_are_deleted(configure, work, tmp_path):
    printed = snakemake(work, "crawl_playlists", "-n", *configure(), "--config", f"results={tmp_path}", fails=True)
    assert "crawl_dir lies in results=" in printed

"""docs/tutorial.md, followed in an empty folder: its files are saved and its `sh` blocks run, one after another."""

import io
import json
import os
import re
import subprocess
import sys
import time
from contextlib import ExitStack
from pathlib import Path

import polars as pl
import pytest

from tests.support import ROOT

BLOCK = re.compile(r"(?:Save \w+ as\s`(?P<file>[\w.]+)`:\n\n)?```(?P<language>\w*)\n(?P<text>.*?)```", re.S)
ENVIRONMENT = os.environ | {"PATH": f"{Path(sys.executable).parent}:{os.environ['PATH']}", "no_proxy": "127.0.0.1"}
PRINTED_PORT = "8000"
# Training would double this test's time, and tests/nightly covers it. So few playlists get the fixed blend instead.
FEWER_PLAYLISTS = ("invent.py 400", "invent.py 200")
TAKEDOWNS = ["t30", "t11"]


def run(command, folder):
    done = subprocess.run(["bash", "-ec", command], cwd=folder, env=ENVIRONMENT, capture_output=True, text=True)
    assert done.returncode == 0, f"{command}\n{done.stdout}{done.stderr}"
    return done.stdout


def serve(command, folder, stack):
    """Start the server on any free port, and return that port."""
    words = command.replace(PRINTED_PORT, "0").split()
    server = stack.enter_context(subprocess.Popen(words, cwd=folder, env=ENVIRONMENT, stdout=subprocess.PIPE))
    stack.callback(server.terminate)
    return re.search(r"127\.0\.0\.1:(\d+)", server.stdout.readline().decode())[1]


def ask(command, folder):
    """The server needs a moment to take up new results."""
    for _ in range(120):
        if "error" not in (answer := json.loads(run(command, folder))):
            return answer
        time.sleep(0.5)
    pytest.fail(answer["error"])


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    return tmp_path_factory.mktemp("tutorial")


@pytest.fixture(scope="module")
def outputs(folder):
    """What each command printed."""
    printed = {}
    with ExitStack() as stack:
        for block in BLOCK.finditer((ROOT / "docs/tutorial.md").read_text().replace(*FEWER_PLAYLISTS)):
            text = block["text"]
            if block["file"]:
                (folder / block["file"]).write_text(text)
            elif text.startswith("segue serve"):
                port = serve(text, folder, stack)
            elif text.startswith("curl"):
                printed[text] = ask(text.replace(PRINTED_PORT, port), folder)
            elif block["language"] == "sh":
                printed[text] = run(text, folder)
    return printed


def outputs_of(start, outputs):
    return [output for command, output in outputs.items() if command.startswith(start)]


def test_rules_change_a_list_and_keep_it_full(outputs):
    free, ruled = (pl.read_csv(io.StringIO(text)) for text in outputs_of("segue recommend", outputs))
    assert set(free["artist_name"]) <= {"Artist 1", "Artist 3"}
    assert set(free["track_id"]) & set(TAKEDOWNS)
    assert len(free) == len(ruled) == ruled["artist_name"].n_unique() == 3
    assert not set(ruled["track_id"]) & set(TAKEDOWNS)


def test_the_comparison_shows_each_method_and_the_margins(outputs):
    (text,) = outputs_of("python compare.py", outputs)
    rows = re.findall(r"(main|idf_knn|popularity) +\S ([\d.]+)", text)
    recall, margin = ({name: float(value) for name, value in part} for part in (rows[:3], rows[3:]))
    assert recall["main"] > recall["popularity"]
    assert margin == pytest.approx({name: recall["main"] - recall[name] for name in ("idf_knn", "popularity")})


def test_the_nightly_table_has_todays_playlists_under_the_rules(outputs, folder):
    table = pl.read_parquet(folder / "out/recommendations/main.parquet")
    assert dict(table["playlist_id"].value_counts().rows()) == dict.fromkeys(range(450), 20)
    assert not table["track_id"].is_in(TAKEDOWNS).any()
    assert table.group_by("playlist_id", "artist_name").len()["len"].max() == 2


def test_the_server_takes_up_the_refresh(outputs):
    before, after = outputs_of("curl", outputs)
    assert before["version"] != after["version"]
    assert len({track["artist"] for track in before["tracks"]}) == len(after["tracks"]) == 3

"""What `segue run` shows. test_whole_run.py has a whole run's progress and summary."""

import re
import subprocess
import sys

import pytest

from segue.errors import InputError
from segue.pipeline.inputs import find_inputs
from segue.pipeline.targets import missed
from segue.pipeline.wants import TAKES, TITLES, how_to_supply
from segue.sources.side_tables import read_features, read_genres
from snakemake_logger_plugin_segue.forecast import Forecast, Plan, Step, roughly
from tests.support import ROOT, snakemake

CORPUS = ["--logger=segue", "--config", "playlists=mine.csv", "results=out", "--", "out/corpora/full"]


def test_a_run_shows_how_the_table_was_read_and_leaves_the_rest_to_the_log(tmp_path):
    (tmp_path / "mine.csv").write_text("playlist_id,track_id\n1,a\n1,b\n2,b\n2,c\n")
    printed = snakemake(tmp_path, *CORPUS)
    assert f"segue: building out from {tmp_path}/mine.csv, in 1 job\n" in printed
    assert re.search(r"^segue: .*mine.csv.* 2 playlists", printed, re.M)
    assert "weighted_titles. Titles come from a column" in printed
    assert "audio_features" not in printed
    assert printed.endswith("segue: done\n\nBuilt:\n  out/corpora/full\n")
    assert "localrule" not in printed
    (log,) = (tmp_path / ".snakemake/log").iterdir()
    assert "localrule ingest_table" in log.read_text()


def test_a_failed_job_ends_the_output_with_its_cause_said_once(tmp_path):
    (tmp_path / "mine.csv").write_text("playlist_id,track_id,position\n1,a,0\n1,b,soon\n")
    printed = snakemake(tmp_path, *CORPUS, fails=True)
    *_, stopped, cause = printed.splitlines()
    assert (tmp_path / stopped.rpartition(" ")[2]).is_file()
    assert "soon" in cause and cause.endswith("(log: out/logs/ingest_table.log)")
    assert printed.count("soon") == 1 and "Error" not in printed


@pytest.mark.parametrize(
    ("arguments", "words", "fails"),
    [
        (["--list-target-rules"], "export_test", False),
        (["--config", "playlists=mpd.zip"], "segue: playlists=mpd.zip: there is no such file", True),
        (["--", "nonsense"], "No rule to produce nonsense", True),
    ],
)
def test_what_runs_no_job_still_gets_its_answer(tmp_path, arguments, words, fails):
    printed = snakemake(tmp_path, "--logger=segue", *arguments, fails=fails)
    assert words in printed
    assert not fails or len(printed.splitlines()) <= 3


def test_the_plugin_leaves_open_which_copy_of_segue_runs():
    script = "import sys, snakemake_logger_plugin_segue; sys.exit('segue' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", script], cwd=ROOT / "workflow").returncode == 0


def test_the_time_left_follows_the_pace_of_the_run():
    """The table says 100 s a job, and each takes 300."""
    forecast = Forecast(Plan({job: Step("fit", 100) for job in range(10)}, cores=2, log=""), began=0)
    assert forecast.seconds_left(0) == 500
    for job in range(4):
        forecast.start(job, 300 * (job // 2))
        forecast.finish(job, 300 * (job // 2 + 1))
    forecast.start(4, 600)
    forecast.start(5, 600)
    assert forecast.seconds_left(750) == pytest.approx(750, rel=0.05)
    assert forecast.line(750) == " 12:30  4 of 10 jobs done, about 12 minutes left; running fit and 1 more"


@pytest.mark.parametrize(
    ("seconds", "words"), [(0, "10 seconds"), (84, "80 seconds"), (90, "2 minutes"), (9000, "2.5 hours")]
)
def test_the_time_left_claims_no_precision(seconds, words):
    assert roughly(seconds) == f"about {words}"


def test_a_missing_mpd_names_the_key_the_columns_and_the_page(defaults):
    with pytest.raises(InputError, match=r"key playlists .* playlist_id and track_id, .*MPD.* docs/data.md"):
        find_inputs(defaults | {"playlists": "mpd.zip"})


def test_the_advice_names_columns_that_are_read_and_pages_that_exist(tmp_path):
    for key, read in (("audio_features", read_features), ("artist_genres", read_genres)):
        columns = re.split(r",? (?:and|or) |, ", re.search(r"columns (.*?)\.", TAKES[key])[1])
        (tmp_path / "table.csv").write_text(f"{','.join(columns)}\n{','.join('1' * len(columns))}\n")
        assert len(read(tmp_path / "table.csv")) == 1
    for advice in (*TAKES.values(), TITLES):
        page, _, section = advice.rpartition(" ")[2].partition("#")
        assert f"# {section.replace('-', ' ')}" in (ROOT / page).read_text().lower()


@pytest.mark.parametrize(("targets", "told"), [([], True), (["evaluate"], True), (["recommend"], False)])
def test_audio_features_are_missed_only_where_they_would_be_used(monkeypatch, targets, told):
    monkeypatch.setattr("segue.pipeline.targets.named_targets", lambda: frozenset(targets))
    assert bool(missed({"meta_rerank": "audio features"})) == told


def test_no_table_is_asked_for_that_the_protocol_would_not_use():
    assert "cannot use" in how_to_supply("audio features or artist genres", "time")
    assert "key artist_genres" in how_to_supply("audio features or artist genres", "last")

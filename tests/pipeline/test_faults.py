"""Kills, failed writes and exhausted memory. benchmarks/faults.py does the same at length."""

import fcntl
import json
import os
import re
import subprocess
import sys
import time
from contextlib import contextmanager

import numba
import numpy as np
import polars as pl
import psutil
import pyarrow as pa
import pyarrow.parquet
import pytest

from segue.errors import InputError
from segue.pipeline.faults import described, known_cause
from segue.pipeline.folder import RUN_VARIABLE, check_run, claim
from segue.pipeline.postmortem import cause_of_failure
from tests.support import ROOT, planned, random_playlists, snakemake, write_challenge, write_slice

FULL = "/dev/full"
TABLE = pl.DataFrame({"number": range(100_000)})
TOO_MUCH = 2**58


def torch():
    return pytest.importorskip("torch")


@pytest.mark.skipif(sys.platform != "linux", reason="needs /dev/full")
@pytest.mark.parametrize(
    ("words", "action"),
    [
        ("could not write", lambda: TABLE.write_parquet(FULL)),
        ("could not write", lambda: TABLE.lazy().sink_parquet(FULL)),
        ("could not write", lambda: TABLE.write_csv(FULL)),
        ("could not write", lambda: pyarrow.parquet.write_table(TABLE.to_arrow(), pa.OSFile(FULL, "w"))),
        ("could not write", lambda: np.zeros(100_000).tofile(FULL)),
        ("could not write", lambda: torch().save(torch().zeros(100_000), FULL)),
        ("out of memory", lambda: np.zeros(TOO_MUCH, np.uint8)),
        ("out of memory", lambda: numba.njit(lambda size: np.zeros(size, np.uint8))(TOO_MUCH)),
        ("out of memory", lambda: pa.allocate_buffer(TOO_MUCH)),
        ("out of memory", lambda: torch().zeros(TOO_MUCH)),
    ],
)
def test_each_library_has_its_fault_named(words, action):
    with pytest.raises(Exception) as caught:
        action()
    assert words in (known_cause(described(caught.value)) or described(caught.value))


def test_a_bug_is_no_fault_of_the_machine():
    assert known_cause(described(KeyError("memory"))) is None


JOB = """
import os, signal, types
from segue.pipeline import ROOT
from segue.pipeline.job import job
class Named(dict):
    def __iter__(self): return iter(self.values())
params = types.SimpleNamespace(results=".", job_name="fit", stamp="s")
snakemake = types.SimpleNamespace(
    rule="fit", params=params, log=["log"], input=Named(), output=Named(model="model"), wildcards={}, threads=1,
    scriptdir=ROOT / "workflow/scripts",
)
with job() as run:
    run.output.model.write_text("half")
"""


@pytest.mark.parametrize(
    ("ending", "words"),
    [
        (f"import polars; polars.int_range({TOO_MUCH}, eager=True)", "fit ran out of memory (memory allocation of"),
        ("os.kill(os.getpid(), signal.SIGKILL)", "fit was killed, as Slurm does when memory or time runs out"),
        ("os.kill(os.getpid(), signal.SIGSEGV)", "fit crashed in native code (Segmentation fault"),
        ("raise MemoryError", "fit ran out of memory (MemoryError)"),
        ("1 / 0", "ZeroDivisionError: division by zero (log: "),
    ],
)
def test_the_log_tells_why_a_job_ended(tmp_path, ending, words):
    environment = {key: value for key, value in os.environ.items() if key != RUN_VARIABLE}
    environment["PYTHONPATH"] = str(ROOT / "workflow")
    done = subprocess.run([sys.executable, "-c", f"{JOB}    {ending}"], cwd=tmp_path, env=environment)
    assert done.returncode
    assert words in cause_of_failure("fit", tmp_path / "log", on_this_terminal=False)
    assert not (tmp_path / "model").exists()
    assert not (tmp_path / "jobs/fit.json").read_text()


def test_a_job_of_an_earlier_run_stops(tmp_path, monkeypatch):
    monkeypatch.setenv(RUN_VARIABLE, "")
    claim(tmp_path, "source").close()
    earlier = os.environ[RUN_VARIABLE]
    check_run(tmp_path)
    claim(tmp_path, "source").close()
    monkeypatch.setenv(RUN_VARIABLE, earlier)
    with pytest.raises(InputError, match="a later one has taken over"):
        check_run(tmp_path)


SUBMISSION = "submissions/popularity.csv.gz"


def arguments(results, target=SUBMISSION):
    inputs = ["playlists=../the data/slices", "challenge=../the data/challenge.json", "slices_per_batch=500"]
    return ["--config", *inputs, f"results={results}", "--", f"{results}/{target}"]


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    """A thousand slices, and the undisturbed run in `out`, made with less memory than any job asks for."""
    root = tmp_path_factory.mktemp("faults")
    lists, titles = random_playlists(0, 1000, 3000, 20)
    for number in range(1000):
        write_slice(root / "the data/slices", 1000 * number, [lists[number]], [titles[number]])
    write_challenge(root / "the data/challenge.json", lists[:5], titles[:5])
    (root / "work").mkdir()
    snakemake(root / "work", "--resources", "mem_mb=10", *arguments("out"))
    return root / "work"


def start(folder, results, before=""):
    command = [sys.executable, "-m", "snakemake", "-s", ROOT / "Snakefile", "--cores", "1", *arguments(results)]
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.STDOUT}
    return psutil.Popen(["bash", "-c", f'{before} exec "$@"', "-", *command], cwd=folder, text=True, **pipes)


@contextmanager
def held_at(folder, results, job):
    """A run and the process of this job, which waits for its record's lock as it would for an orphan's."""
    record, log = results / f"jobs/{job}.json", results / f"logs/{job}.log"
    record.parent.mkdir(parents=True, exist_ok=True)
    log.unlink(missing_ok=True)
    with record.open("a") as lock:
        fcntl.flock(lock, fcntl.LOCK_EX)
        run = start(folder, results.name)
        while not (log.exists() and log.stat().st_size):
            assert run.poll() is None, run.communicate()[0]
            time.sleep(0.05)
        yield run, run.children(recursive=True)[-1]


def records(results):
    return {file: file.stat().st_mtime_ns for file in results.glob("jobs/**/*.json") if file.stat().st_size}


@pytest.mark.long
def test_one_command_finishes_after_every_fault_and_redoes_nothing(folder):
    results, damaged = folder / "my results", folder / "../the data/slices/mpd.slice.777000-777999.json"
    whole, status = damaged.read_bytes(), damaged.stat()
    damaged.write_bytes(whole[:-9])
    assert f"{damaged.name} is cut short" in snakemake(folder, "-k", *arguments(results.name), fails=True)
    damaged.write_bytes(whole)
    os.utime(damaged, ns=(status.st_atime_ns, status.st_mtime_ns))
    assert [part.name for part in (results / "parts").iterdir()] == ["0"]
    finished = records(results)

    with held_at(folder, results, "build_corpus") as (run, job):
        job.kill()
    assert "segue: build_corpus was killed, as the system does when memory runs out" in run.communicate()[0]
    finished = records(results) | finished

    printed = start(folder, results.name, "ulimit -f 12;").communicate()[0]
    assert re.search(r"segue: build_corpus could not write its output \(.*File too large", printed), printed
    assert "Traceback" not in printed
    assert "Provided resources: mem_mb=" in printed

    with held_at(folder, results, "rank_queries/popularity/challenge/1-of-1") as (run, job):
        run.kill()
    run.communicate()
    finished = records(results) | finished
    assert any("rank_queries" in str(file) for file in finished)

    snakemake(folder, *arguments(results.name))
    assert (results / SUBMISSION).read_bytes() == (folder / "out" / SUBMISSION).read_bytes()
    assert records(results).items() >= finished.items()
    assert not list(results.rglob("*.partial"))


@pytest.mark.long
def test_an_output_that_lost_bytes_is_built_again_but_resources_change_nothing(folder):
    cluster = ["cluster={partition: other, account: lab}", "threads=3"]
    assert not planned(folder, "--set-resources", "fit_model:mem_mb=5", "--config", *cluster, *arguments("out")[1:])
    record = json.loads((folder / "out/jobs/ingest_challenge.json").read_bytes())
    assert record["inputs"] == ["corpora/full"]
    file = folder / "out/queries/challenge/positions.npy"
    whole = file.read_bytes()
    file.write_bytes(whole[:-1])
    again = set(planned(folder, *arguments("out")))
    file.write_bytes(whole)
    assert again == {"ingest_challenge", "rank_queries/popularity/challenge/1-of-1", "write_submission/popularity"}

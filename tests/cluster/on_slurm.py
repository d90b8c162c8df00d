"""The workflow through a real Slurm. `make test-cluster` runs this; its name keeps it out of `make test`."""

import shutil
import subprocess
from typing import NamedTuple

import pytest

from tests.support import ROOT, planned, snakemake

RESULTS = "the $results"
METHODS = ["switch", "main", "creative"]
# The smallest that has two slices, and enough playlists to train the ranker on.
DEMO = "demo={playlists: 2000, challenge: 50}"
CLUSTER = "cluster={partition: work, gpu_partition: graphics, gpu_model: pretend}"
SLURM = [
    *("--profile", ROOT / "profiles/slurm"),
    *("--slurm-status-command", "squeue"),
    *("--slurm-init-seconds-before-status-checks", 1),
    *("--seconds-between-status-checks", 1),
]


class Submitted(NamedTuple):
    comment: str
    state: str
    partition: str
    memory: str
    gpus: str


def queue():
    fields = "Comment:|,State:|,Partition:|,MinMemory:|,tres-per-job:"
    printed = subprocess.check_output(["squeue", "--states=all", "--noheader", "--sort=i", "-O", fields], text=True)
    return [Submitted(*map(str.strip, line.split("|"))) for line in printed.splitlines()]


def through_slurm(folder, *arguments, **options):
    """What the run printed, and the jobs that it gave to Slurm."""
    before = len(queue())
    printed = snakemake(folder, *SLURM, *arguments, cores=None, **options)
    return printed, queue()[before:]


def run_of(*targets, config=()):
    settings = [f"results={RESULTS}", "threads=2", CLUSTER, *config]
    return ["--config", *settings, "--", *(f"{RESULTS}/{target}" for target in targets)]


@pytest.fixture
def folder(tmp_path):
    (tmp_path / "a folder").mkdir()
    return tmp_path / "a folder"


def test_the_demo_gives_the_submissions_of_a_local_run(folder):
    everything = run_of("report.html", config=[DEMO, "slices_per_batch=1"])
    _, jobs = through_slurm(folder, *everything)
    assert {(job.state, job.partition) for job in jobs} == {("COMPLETED", "work")}
    comments = " ".join(job.comment for job in jobs)
    assert "rule_train_ranker" in comments
    assert "rule_write_submission" not in comments
    assert "rule_write_report" in comments
    assert not planned(folder, *everything)

    shutil.move(folder / RESULTS, folder / "cluster")
    targets = [f"submissions/{method}.csv.gz" for method in METHODS]
    snakemake(folder, *run_of(*targets, config=[DEMO, "shards=2"]))
    for target in targets:
        assert (folder / "cluster" / target).read_bytes() == (folder / RESULTS / target).read_bytes(), target


# While the file `greed` exists, it holds far more than the test allows until Slurm has looked.
GREEDY = """
import os, time
from segue.models.popularity import Popularity

class Greedy:
    @staticmethod
    def fit(corpus):
        if os.path.exists("greed"):
            held = b"x" * 2**31
            time.sleep(120)
        return Popularity.fit(corpus)
"""


def test_a_job_over_its_memory_is_named_and_the_same_command_finishes(folder):
    (folder / "greedy.py").write_text(GREEDY)
    (folder / "greed").touch()
    run = run_of("models/full/mine", config=["demo={playlists: 300}", "variants={mine: {method: 'greedy:Greedy'}}"])
    options = ["--retries", 0, "--set-resources", "fit_model:mem_mb=1200"]
    printed, _ = through_slurm(folder, *options, *run, fails=True)
    assert "segue: fit_model was killed, as Slurm does when memory or time runs out" in printed
    (folder / "greed").unlink()
    _, jobs = through_slurm(folder, *options, *run)
    assert [job.state for job in jobs] == ["COMPLETED"]


def test_a_gpu_job_asks_for_one_and_each_retry_for_more_memory(folder):
    config = ["demo={playlists: 300}", "discover={seq2seq: {device: gpu}}"]
    snakemake(folder, *run_of("discovery/track_vectors", config=config))
    run = run_of("discovery/embeddings/seq2seq", config=config)
    printed, jobs = through_slurm(folder, "--retries", 1, *run, env={"CUDA_VISIBLE_DEVICES": ""}, fails=True)
    assert "segue: discover.seq2seq.device is gpu, but torch" in printed
    assert [(job.partition, job.gpus) for job in jobs] == [("graphics", "gres:gpu:pretend:1")] * 2
    first, second = (int(job.memory.removesuffix("M")) for job in jobs)
    assert second == 2 * first

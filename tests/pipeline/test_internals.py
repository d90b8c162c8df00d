"""Each undocumented part of Snakemake that pipeline/internals.py uses. Run these before widening its version range."""

import json
import re
import tomllib

import pytest
import snakemake as installed
import yaml

from segue.pipeline.folder import written_paths
from segue.pipeline.machine import RARE_FULL_COLLECTIONS
from tests.support import ROOT, planned, snakemake

# A user's method that notes, in the job that fits it, what that job was given.
METHOD = """
import gc, json, pathlib
from dataclasses import dataclass
import numba, polars
from helper import POWER

@dataclass
class Spy:
    power: int

    @staticmethod
    def fit(corpus):
        pathlib.Path("seen.json").write_text(json.dumps([polars.thread_pool_size(), numba.get_num_threads()]))
        pathlib.Path("collections.json").write_text(json.dumps(gc.get_threshold()))
        return Spy(POWER)

    def rank(self, queries, n):
        raise NotImplementedError
"""
FIT = "fit_model/full/spy"


def arguments(*config):
    settings = ["playlists=playlists.csv", "results=out", "threads=1", "variants={spy: {method: 'spying:Spy'}}"]
    return ["--config", *settings, *config, "--", "out/models/full/spy"]


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    folder = tmp_path_factory.mktemp("internals")
    (folder / "playlists.csv").write_text("playlist_id,track_id\n1,a\n1,b\n2,b\n2,c\n")
    (folder / "spying.py").write_text(METHOD)
    (folder / "helper.py").write_text("POWER = 1\n")
    snakemake(folder, *arguments())
    return folder


def test_a_job_is_held_to_its_threads_and_its_run_claims_the_folder(folder):
    assert json.loads((folder / "seen.json").read_text()) == [1, 1]
    assert json.loads((folder / "collections.json").read_text())[2] == RARE_FULL_COLLECTIONS
    assert json.loads((folder / "out/source.json").read_text())["playlists"] == str(folder / "playlists.csv")


def test_a_changed_stamp_reruns_a_job_unless_it_is_touched(folder):
    record = folder / f"out/jobs/{FIT}.json"
    seconds = json.loads(record.read_text())["seconds"]
    assert not planned(folder, *arguments())
    (folder / "helper.py").write_text("POWER = 2 * 1\n")
    assert set(planned(folder, *arguments())) == {FIT}
    with (folder / "playlists.csv").open("a") as table:
        table.write("3,c\n")
    (folder / "out/jobs/ingest_table.json").unlink()
    (folder / "seen.json").rename(folder / "earlier.json")
    snakemake(folder, "--touch", *arguments())
    assert not (folder / "seen.json").exists()
    (folder / "earlier.json").rename(folder / "seen.json")
    assert not planned(folder, *arguments())
    assert json.loads(record.read_text())["seconds"] == seconds


def test_a_local_run_is_limited_to_the_machine_and_a_failure_is_explained(folder, tmp_path):
    (tmp_path / "playlists.csv").write_bytes((folder / "playlists.csv").read_bytes())
    (tmp_path / "spying.py").write_text(METHOD.replace("return Spy(POWER)", "import os; os.kill(os.getpid(), 9)"))
    (tmp_path / "helper.py").write_text("POWER = 1\n")
    printed = snakemake(tmp_path, *arguments(), fails=True)
    assert "Provided resources: mem_mb=" in printed
    assert "segue: fit_model was killed, as the system does" in printed


def test_targets_are_known_before_the_rules(folder):
    printed = snakemake(folder, "-n", *arguments()[:-1], "out/submissions/spy.csv.gz", fails=True)
    assert "segue: a submission needs a challenge set" in printed


def test_remote_storage_is_refused_in_one_line(tmp_path):
    plugin = tmp_path / "snakemake_storage_plugin_pretend"
    plugin.mkdir()
    (plugin / "__init__.py").write_text(PRETEND_STORAGE)
    options = ["--default-storage-provider", "pretend", "--default-storage-prefix", "bucket"]
    printed = snakemake(tmp_path, "-n", *options, fails=True)
    assert printed.splitlines()[-1].startswith("segue: --default-storage-provider cannot work: jobs lock")
    assert "Traceback" not in printed


PRETEND_STORAGE = """
from snakemake_interface_storage_plugins.storage_object import StorageObjectRead, StorageObjectWrite
from snakemake_interface_storage_plugins.storage_provider import StorageProviderBase, StorageQueryValidationResult

class StorageProvider(StorageProviderBase):
    is_valid_query = classmethod(lambda cls, query: StorageQueryValidationResult(query, True))

class StorageObject(StorageObjectRead, StorageObjectWrite):
    pass

StorageProvider.__abstractmethods__ = frozenset()
"""


def test_every_job_shows_its_log_and_resources_and_writes_only_where_inputs_are_refused(tmp_path):
    printed = snakemake(tmp_path, "-n", "--config", "results=out")
    jobs = [dict(re.findall(r"^    (\w+): (.*)", text, re.M)) | {"rule": rule} for rule, text in JOB.findall(printed)]
    guarded = written_paths(tmp_path / "out")
    assert len(jobs) > 100
    for job in (job for job in jobs if job["rule"] != "all"):
        wildcards = sorted(pair.split("=") for pair in job.get("wildcards", "").split(", ") if pair)
        name = "/".join([job["rule"], *(value for _, value in wildcards)])
        assert (job["log"], job["benchmark"]) == (f"out/logs/{name}.log", f"out/benchmarks/{name}.tsv")
        assert "mem_mb=" in job["resources"]
        for output in job["output"].split(", "):
            assert any(map((tmp_path / output).is_relative_to, guarded)), output


JOB = re.compile(r"^(?:local)?(?:rule|checkpoint) (\w+):\n((?:    .*\n)+)", re.M)


def test_no_other_file_reaches_into_snakemake():
    files = [ROOT / "Snakefile", *(ROOT / "workflow").rglob("*.smk"), *(ROOT / "workflow").rglob("*.py")]
    reaching = re.compile(r"(?<![\w/.])workflow\.(?!rst)\w|^\s*(from|import) snakemake\b(?!\.utils)", re.M)
    assert [file.name for file in files if reaching.search(file.read_text())] == ["internals.py"]


def test_the_jobs_environment_has_each_dependency_at_its_tested_version():
    wanted = tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]["dependencies"]
    pins = dict(re.findall(r"^([\w-]+)==(\S+)", (ROOT / "constraints.txt").read_text().lower(), re.M))
    names = {re.match(r"[\w-]+", requirement)[0].lower() for requirement in wanted} - {"annoy"}
    declared = yaml.safe_load((ROOT / "workflow/envs/segue.yaml").read_text())["dependencies"][-1]["pip"]
    assert sorted(declared) == sorted(f"{name}=={pins[name]}" for name in names)
    major, minor = map(int, installed.__version__.split(".")[:2])
    assert any(re.fullmatch(rf"snakemake>=.*,<{major}\.{minor + 1}", requirement) for requirement in wanted)

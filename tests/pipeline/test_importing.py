"""The Snakefiles of docs/importing.md as they are printed, and an importer that would clash in every way."""

import json
import re

import polars as pl
import pytest

from segue.errors import InputError
from segue.pipeline.importing import own_config
from tests.support import ROOT, install_wheel, planned, random_playlists, snakemake

CONFIG, AS_MODULE, OVERRIDE, INCLUDE = re.findall(r"```\w+\n(.*?)```", (ROOT / "docs/importing.md").read_text(), re.S)
MODULE_LINES = re.search(r"module recommender:.*segue_\*\n", AS_MODULE, re.S)[0]
FORMS = ["module", pytest.param("include", marks=pytest.mark.long)]
SNAKEFILES = {"module": f"{AS_MODULE}\n{OVERRIDE}", "include": AS_MODULE.replace(MODULE_LINES, INCLUDE)}


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    return install_wheel(tmp_path_factory.mktemp("installed"))


@pytest.fixture
def folder(tmp_path):
    lists, _ = random_playlists(0, 60, 100, 20)
    rows = [(playlist, f"t{track}") for playlist, tracks in enumerate(lists) for track in tracks]
    pl.DataFrame(rows, ["playlist_id", "track_id"], orient="row").write_csv(tmp_path / "playlists.csv")
    (tmp_path / "config.yaml").write_text(CONFIG)
    return tmp_path


@pytest.mark.parametrize("form", FORMS)
@pytest.mark.long
def test_the_manuals_snakefile_runs_from_an_installed_package(folder, site, form):
    (folder / "Snakefile").write_text(SNAKEFILES[form])
    options = {"root": folder, "env": {"PYTHONPATH": str(site)}}
    snakemake(folder, **options)
    assert len(set((folder / "suggestions.txt").read_text().split())) == 10
    assert json.loads((folder / "out/jobs/fit_model/full/nearby.json").read_bytes())["rule"] == "fit_model"
    assert "Nothing to be done" in snakemake(folder, **options)
    (folder / "config.yaml").write_text(CONFIG.replace("200", "5"))
    assert set(planned(folder, **options)) == {"fit_model/full/nearby"}


CLASHING = """
SAMPLES, RESULTS, CONFIG = ["mine"], "my results", "my config"
shell.prefix("export MINE=yes; ")
configfile: "config.yaml"
onstart:
    print("my start")

IMPORT

THREADS = METHODS = None
onerror:
    print("my error")

rule all:
    input: expand("submissions/{sample}.txt", sample=SAMPLES)

rule mine:
    input: "out/corpora/full"
    output: "submissions/{sample}.txt"
    resources: mem_mb=10**9
    shell: "echo $MINE ${{POLARS_MAX_THREADS:-free}} {resources.mem_mb} {RESULTS} {input} > {output}"

rule my_script:
    output: "{method}.other"
    script: "failing.py"
"""
FROM_A_CLONE = {
    "module": f'module segue:\n    snakefile: "{ROOT}/Snakefile"\n    config: config\nuse rule * from segue',
    "include": f'include: "{ROOT}/Snakefile"',
}


@pytest.mark.parametrize("form", FORMS)
def test_an_importer_of_a_clone_keeps_all_that_is_its_own(folder, form):
    (folder / "Snakefile").write_text(CLASHING.replace("IMPORT", FROM_A_CLONE[form]))
    (folder / "failing.py").write_text("1 / 0")
    options = {"root": folder, "env": {"PYTHONPATH": ""}}
    printed = snakemake(folder, "submissions/mine.txt", **options)
    assert "my start" in printed
    assert (folder / "submissions/mine.txt").read_text() == "yes free 1000000000 my results out/corpora/full\n"
    assert (folder / "out/source.json").exists()
    assert not planned(folder, **options)
    printed = snakemake(folder, "x.other", fails=True, **options)
    assert "my error" in printed
    assert "settings-or-code-changed" not in printed


def test_a_prefix_is_refused(folder):
    (folder / "Snakefile").write_text(FROM_A_CLONE["module"].replace("config: config", 'prefix: "inner"'))
    assert "segue: a module's prefix would" in snakemake(folder, "-n", root=folder, fails=True)


def test_a_shared_config_gives_its_block_or_else_the_known_keys():
    assert own_config({"segue": {"threads": 1}, "samples": "mine.tsv"}, shared=True)["threads"] == 1
    assert own_config({"threads": 1, "genome": "hg38"}, shared=True)["threads"] == 1
    with pytest.raises(InputError, match="unknown config key genome"):
        own_config({"genome": "hg38"}, shared=False)
    with pytest.raises(InputError, match="did you mean playlists"):
        own_config({"playlist": "mine.csv"}, shared=True)
    with pytest.raises(InputError, match=r"key samples.*put segue's keys in a block"):
        own_config({"samples": "mine.tsv"}, shared=True)


def test_two_modules_build_two_folders_in_one_run(folder):
    modules = [
        f'module {name}:\n    snakefile: "{ROOT}/Snakefile"\n'
        f'    config: {{"playlists": "playlists.csv", "results": "{name}"}}\nuse rule * from {name} as {name}_*\n'
        for name in ("one", "two")
    ]
    (folder / "Snakefile").write_text("".join(modules))
    snakemake(folder, "one/corpora/full", "two/corpora/full", root=folder)
    assert all((folder / name / "jobs/ingest_table.json").stat().st_size for name in ("one", "two"))


def test_a_clones_rules_are_refused_an_installed_library(folder, site):
    (folder / "Snakefile").write_text(f"import segue\n{FROM_A_CLONE['include']}")
    printed = snakemake(folder, "-n", root=folder, env={"PYTHONPATH": str(site)}, fails=True)
    assert "would run with the library of another copy" in printed

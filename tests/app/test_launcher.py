import os
import shutil
import subprocess
import sys
import zipfile

import pytest
from hatchling.builders.wheel import WheelBuilder

from segue.app.cli import main
from tests.support import ROOT

SHIPPED = ["Snakefile", "environment.yml", "config", "resources/genre_terms.txt", "resources/genre_parents.csv"]


@pytest.mark.parametrize(
    ("given", "passed"),
    [
        ([], ["--cores=all"]),
        (["-c2", "--", "submit"], ["-c2", "--", "submit"]),
        (["--workflow-profile=slurm"], ["--workflow-profile=slurm"]),
        (["--config", "results=config/presets/x"], ["--cores=all", "--config", "results=config/presets/x"]),
        (["-j1", "--configfile=config/presets/paper.yaml"], ["-j1", f"--configfile={ROOT}/config/presets/paper.yaml"]),
    ],
)
def test_arguments_reach_snakemake(given, passed, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.delenv("SNAKEMAKE_PROFILE", raising=False)
    monkeypatch.setattr(os, "execv", lambda _, command: sys.exit(command))
    with pytest.raises(SystemExit) as stop:
        main(["run", *given])
    assert stop.value.code == [sys.executable, "-m", "snakemake", f"--snakefile={ROOT}/Snakefile", *passed]


def test_the_wheel_plans_the_demo_elsewhere_and_packs_no_data(tmp_path):
    source, site = tmp_path / "source", tmp_path / "site"
    (source / "resources").mkdir(parents=True)
    (source / "resources/mpd.zip").write_text("a user's data")
    for name in [*SHIPPED, "workflow", "pyproject.toml", "README.md", ".gitignore"]:
        (shutil.copytree if (ROOT / name).is_dir() else shutil.copy)(ROOT / name, source / name)
    (wheel,) = WheelBuilder(str(source)).build(directory=str(tmp_path), versions=["standard"])
    with zipfile.ZipFile(wheel) as archive:
        archive.extractall(site)
    shutil.rmtree(source)
    assert {path.name for path in site.iterdir() if path.suffix != ".dist-info"} == {"segue"}
    assert all((site / "segue/bundle" / name).exists() for name in [*SHIPPED, "../app/static/page.js"])
    assert not list(site.rglob("mpd.zip"))

    command, environment = [sys.executable, "-m", "segue", "run", "-n"], os.environ | {"PYTHONPATH": str(site)}
    done = subprocess.run(command, cwd=tmp_path, env=environment, capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
    assert f"{site}/segue/bundle/profiles/default" in done.stdout + done.stderr
    assert "results/demo/submissions" in done.stdout

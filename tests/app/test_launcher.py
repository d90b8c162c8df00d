import os
import re
import subprocess
import sys
from importlib.metadata import version

import pytest

from segue.app.cli import main
from segue.app.run_help import TARGETS
from segue.pipeline.settings import Config
from tests.support import ROOT, SHIPPED, install_wheel

PACKAGES = {"segue", "snakemake_logger_plugin_segue"}


@pytest.mark.parametrize(
    ("given", "passed"),
    [
        ([], ["--cores=all"]),
        (["--full-output"], ["--cores=all"]),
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
    command = [argument for argument in stop.value.code if argument != "--logger=segue"]
    assert command == [sys.executable, "-m", "snakemake", f"--snakefile={ROOT}/Snakefile", *passed]
    assert ("--logger=segue" in stop.value.code) != ("--full-output" in given)


def test_help_is_one_screen_of_keys_and_targets_that_exist(capsys):
    assert main(["run", "--config", "results=out", "--help"]) == 0
    printed = capsys.readouterr().out
    assert len(printed.splitlines()) < 60
    assert set(Config.model_fields) <= set(re.findall(r"\w+", printed))
    rules = "".join(file.read_text() for file in (ROOT / "workflow").rglob("*.smk"))
    assert set(TARGETS) <= set(re.findall(r"^rule (\w+):", rules, re.M))


def test_the_version_is_the_installed_one(capsys):
    with pytest.raises(SystemExit):
        main(["--version"])
    assert capsys.readouterr().out == f"segue {version('segue')}\n"


def test_the_wheel_plans_the_demo_elsewhere_without_a_home_and_packs_no_data(tmp_path):
    site = install_wheel(tmp_path)
    assert {path.name for path in site.iterdir() if path.suffix != ".dist-info"} == PACKAGES
    assert all((site / "segue/bundle" / name).exists() for name in [*SHIPPED, "../app/static/page.js"])
    assert not list(site.rglob("mpd.zip"))

    command, environment = [sys.executable, "-m", "segue", "run", "-n"], os.environ | {"PYTHONPATH": str(site)}
    # A home that cannot be written to: not even root can make a folder inside a file.
    environment |= dict.fromkeys(["HOME", "XDG_CACHE_HOME"], str(site / "segue/__init__.py"))
    done = subprocess.run(command, cwd=tmp_path, env=environment, capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
    assert f"{site}/segue/bundle/profiles/default" in done.stdout + done.stderr
    assert "results/demo/submissions" in done.stdout

import os
import subprocess
import sys

import pytest

from segue.app.cli import main
from tests.support import ROOT, SHIPPED, install_wheel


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


def test_the_wheel_plans_the_demo_elsewhere_without_a_home_and_packs_no_data(tmp_path):
    site = install_wheel(tmp_path)
    assert {path.name for path in site.iterdir() if path.suffix != ".dist-info"} == {"segue"}
    assert all((site / "segue/bundle" / name).exists() for name in [*SHIPPED, "../app/static/page.js"])
    assert not list(site.rglob("mpd.zip"))

    command, environment = [sys.executable, "-m", "segue", "run", "-n"], os.environ | {"PYTHONPATH": str(site)}
    # A home that cannot be written to: not even root can make a folder inside a file.
    environment |= dict.fromkeys(["HOME", "XDG_CACHE_HOME"], str(site / "segue/__init__.py"))
    done = subprocess.run(command, cwd=tmp_path, env=environment, capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
    assert f"{site}/segue/bundle/profiles/default" in done.stdout + done.stderr
    assert "results/demo/submissions" in done.stdout

"""What several files must say alike, and the Makefile's check of Python."""

import subprocess
import sys
import tomllib

import pytest
import yaml
from packaging.specifiers import SpecifierSet

from tests.support import ROOT

PROJECT = tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]


def test_the_citation_is_of_this_release():
    citation = yaml.safe_load((ROOT / "CITATION.cff").read_text())
    assert all(citation[key] == PROJECT[key] for key in ("version", "license", "authors"))


@pytest.mark.parametrize("minor", [11, 13, 14, 15])
def test_make_refuses_the_pythons_that_pip_would(tmp_path, minor):
    """The stand-in for Python runs the check as that version, and then declines to make an environment."""
    python = tmp_path / "python"
    check = f"import sys; sys.version_info = (3, {minor}, 0); exec(sys.argv[1])"
    python.write_text(f'#!/bin/sh\ntest "$1" = -c && exec "{sys.executable}" -c "{check}" "$2"\n')
    python.chmod(0o755)
    for name in ("pyproject.toml", "constraints.txt"):
        (tmp_path / name).touch()
    command = ["make", "-f", ROOT / "Makefile", "run", f"PYTHON={python}"]
    done = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True)
    allowed = f"3.{minor}" in SpecifierSet(PROJECT["requires-python"])
    assert ("Installing segue" in done.stdout) == allowed
    assert (f"is 3.{minor}. Name another" in done.stderr) != allowed

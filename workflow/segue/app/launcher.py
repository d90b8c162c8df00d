"""`segue run`: the workflow that came with this package, run in the current folder."""

import os
import sys
from collections.abc import Sequence
from pathlib import Path
from typing import NoReturn

from platformdirs import user_cache_path

from segue.pipeline import ROOT, SNAKEFILE
from segue.writable import is_writable

SHIPPED = ("config/presets/", "profiles/")
# Options with which the user, or a profile, says how much to run at once.
CAPACITY = ("-c", "--cores", "-j", "--jobs", "-e", "--executor", "--profile", "--workflow-profile")
FULL_OUTPUT = "--full-output"


def run_workflow(arguments: Sequence[str]) -> NoReturn:
    """Become Snakemake, so that signals and the exit status are its own."""
    options = [argument.partition("=")[0] if argument.startswith("--") else argument[:2] for argument in arguments]
    chosen = "SNAKEMAKE_PROFILE" in os.environ or any(option in CAPACITY for option in options)
    ours = [f"--snakefile={SNAKEFILE}", *([] if chosen else ["--cores=all"])]
    if FULL_OUTPUT in arguments:
        arguments = [argument for argument in arguments if argument != FULL_OUTPUT]
    else:
        ours.append("--logger=segue")
    if not is_writable(user_cache_path("snakemake")):
        # Snakemake cannot start without a cache folder. The compiled kernels follow it there.
        os.environ["XDG_CACHE_HOME"] = str(Path(".snakemake/cache").absolute())
    os.execv(sys.executable, [sys.executable, "-m", "snakemake", *ours, *map(_located, arguments)])


def _located(argument: str) -> str:
    """A preset or profile, named as in a checkout, is the packaged one unless this folder has its own."""
    option, equals, path = argument.rpartition("=")
    packaged = path.startswith(SHIPPED) and not Path(path).exists() and (ROOT / path).exists()
    return f"{option}{equals}{ROOT / path}" if packaged else argument

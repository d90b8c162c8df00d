"""A results folder belongs to one source and serves one run at a time."""

import fcntl
import json
import os
import secrets
from pathlib import Path
from typing import IO

from segue.data import served
from segue.data.layout import RUN_VARIABLE, SERVED, Layout
from segue.errors import InputError

MARKER = Layout(Path()).marker.name
DEMO = "the demo data"
# A folder that holds one of these but no marker is somebody else's, and a run would replace them.
OUR_NAMES = (
    *("demo", "crawls", "parts", "corpora", "tables", "queries", "answers", "samples", "training", "models"),
    *("searches", "hybrids", "rankings", "outside", "submissions", "evaluation", "discovery", "report"),
    *("report.html", "jobs", "methods.json", "recommendations", "meanings", SERVED),
)
# Another workflow may keep its own files in these beside segue's.
SHARED_NAMES = ("logs", "benchmarks")
LOCK_FILE = ".lock"


def written_paths(results: Path) -> list[Path]:
    """All that a run writes lies at or under one of these."""
    names = (*OUR_NAMES, *SHARED_NAMES, MARKER, Layout(results).run_file.name, LOCK_FILE)
    return [results / form.format(name) for name in names for form in ("{}", ".{}", ".{}.partial")]


def source_of(results: Path) -> str:
    try:
        return str(json.loads((results / MARKER).read_bytes())["playlists"])
    except OSError, ValueError, KeyError, TypeError:
        raise InputError(
            f"{results / MARKER} is not as segue writes it; name another folder with results=, "
            'or mend it to {"playlists": "THE PATH THAT THE RESULTS ARE FROM"}'
        ) from None


def check_owner(results: Path, source: str, replace: bool) -> None:
    if results.is_file():
        raise InputError(f"results={results} is a file, not a folder")
    if not (results / MARKER).exists():
        if taken := [name for name in OUR_NAMES if (results / name).exists()]:
            raise InputError(
                f"{results} holds {taken[0]}, which segue did not build there; name another folder with results="
            )
        return
    owner = source_of(results)
    if owner == source or (replace and source != DEMO):
        return
    keep = "leave out playlists=" if owner == DEMO else f"add playlists={owner} to --config"
    keeping = ", or refresh=true to keep the trained weights"
    rebuild = "" if source == DEMO else f" To rebuild them from {source}, add replace=true to --config{keeping}."
    raise InputError(
        f"{results} holds results from {owner}, and this run reads {source}. "
        f"To go on with them, {keep}; to keep both, name another folder with results=.{rebuild}"
    )


def claim(results: Path, source: str) -> IO[str]:
    """Mark the folder as this source's and this run's, and lock it for as long as the returned file is open."""
    try:
        results.mkdir(parents=True, exist_ok=True)
        lock = (results / LOCK_FILE).open("w")
        fcntl.flock(lock, fcntl.LOCK_EX | fcntl.LOCK_NB)
        if not served.listed(results):
            # An earlier release served the very files that this run may delete.
            served.publish(results, ())
        run = secrets.token_hex(8)
        Layout(results).run_file.write_text(run)
        os.environ[RUN_VARIABLE] = f"{os.environ.get(RUN_VARIABLE, '')} {run}"
        draft = results / f".{MARKER}"
        draft.write_text(json.dumps({"format": 1, "playlists": source, "synthetic": source == DEMO}))
        draft.replace(results / MARKER)
    except BlockingIOError:
        raise InputError(f"another run is working in {results}; run the same command again when it has ended") from None
    except OSError as error:
        raise InputError(f"results={results} cannot be locked and written to: {error}") from None
    return lock


def check_run(results: Path) -> None:
    """Stop a job that a killed run left behind, once a later run has claimed the folder."""
    if RUN_VARIABLE in os.environ and not Layout(results).is_run_by_this_process:
        raise InputError(f"this job belongs to an earlier run, and a later one has taken over {results}")

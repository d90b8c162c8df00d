"""Finding the results folder that a command works from, and saying what to run when it lacks something."""

import shlex
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from segue.errors import InputError
from segue.pipeline.folder import DEMO, source_of

CORPUS = "corpora/full"


def find_results(given: Path | None) -> Path:
    if given:
        given = given.expanduser()
        if not (given / CORPUS).is_dir():
            raise InputError(f"nothing is built in {given}. Build it with: {_build_command(given)}")
        return given
    built = sorted(corpus.parent.parent for corpus in Path().glob(f"results/*/{CORPUS}"))
    if not built:
        raise InputError("nothing is built in results/. Build the demo with `segue run`, or give --results DIR")
    if len(built) > 1:
        raise InputError(f"several folders are built; choose one with --results: {', '.join(map(str, built))}")
    return built[0]


@contextmanager
def loading(results: Path) -> Iterator[None]:
    """Add the command that builds what failed to load."""
    try:
        yield
    except (InputError, OSError, EOFError) as error:
        raise InputError(f"{error}. To build it, add any settings of your own to: {_build_command(results)}") from None


def _build_command(results: Path) -> str:
    try:
        source = source_of(results)
    except InputError:
        source = DEMO
    playlists = [] if source == DEMO else [f"playlists={source}"]
    return shlex.join(["segue", "run", "--config", *playlists, f"results={results}"])

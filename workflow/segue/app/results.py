"""Finding the results folder that a command works from, and saying what to run when it lacks something."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from segue.classes import UntrustedError
from segue.data import served
from segue.data.layout import Layout
from segue.data.mending import UnusableError, build_command
from segue.errors import InputError


def find_results(given: Path | None) -> Path:
    if given:
        given = given.expanduser()
        if not _is_built(given):
            raise InputError(f"nothing is built in {given}. Build it with: {build_command(Layout(given))}")
        return given
    built = sorted(folder for folder in Path().glob("results/*") if _is_built(folder))
    if not built:
        raise InputError("nothing is built in results/. Build the demo with `segue run`, or give --results DIR")
    if len(built) > 1:
        raise InputError(f"several folders are built; choose one with --results: {', '.join(map(str, built))}")
    return built[0]


def _is_built(results: Path) -> bool:
    return bool(served.listed(results)) or Layout(results).corpus().is_dir()


@contextmanager
def loading(results: Path) -> Iterator[None]:
    """Add the command that builds what failed to load, unless the message has its own remedy."""
    try:
        yield
    except UnusableError, UntrustedError:
        raise
    except (InputError, OSError) as error:
        command = build_command(Layout(results))
        raise InputError(f"{error}. To build it, add any settings of your own to: {command}") from None

"""Refusing a stored file or result in one line that says how to mend it."""

import json
import shlex
from contextlib import suppress
from pathlib import Path

from segue.data.layout import Layout
from segue.errors import InputError


class UnusableError(InputError):
    def __init__(self, path: Path, fault: str) -> None:
        super().__init__(path, fault)
        self.message = f"{path} {fault}. {_remedy(path)}"

    def __str__(self) -> str:
        return self.message


def build_command(layout: Layout) -> str:
    """The command that builds a results folder from the source that it names."""
    playlists = []
    with suppress(OSError, ValueError, KeyError, TypeError):
        source = json.loads(layout.marker.read_bytes())["playlists"]
        # The demo's marker holds words in place of a path.
        playlists = [f"playlists={source}"] if Path(source).is_absolute() else []
    return shlex.join(["segue", "run", "--config", *playlists, f"results={layout.root}"])


def _remedy(path: Path) -> str:
    layout = Layout.around(path)
    if layout is None:
        return "Copy it again, or make it anew with segue.fit(playlists).save(folder)"
    if any(map(path.is_relative_to, layout.read_from_inputs)):
        return f"Copy it again, or read the inputs anew, adding any settings of your own to: {build_command(layout)}"
    return f"To rebuild it from the folder's own corpus, add any settings of your own to: {layout.rebuild_command}"

"""A saved model: a small results folder, with a file that names its method and all that belongs to it."""

import json
import shutil
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from segue.data import store
from segue.data.layout import Layout
from segue.errors import InputError

FORMAT = 1


@contextmanager
def replacing(folder: Path, **facts: object) -> Iterator[Layout]:
    """A new folder to write to. Only when that succeeds does it take the place of `folder`."""
    try:
        target = folder.resolve()
        _check_replaceable(target)
        target.parent.mkdir(parents=True, exist_ok=True)
        work = Path(tempfile.mkdtemp(prefix=f".{target.name}.", dir=target.parent))
        try:
            draft = Layout(work / "new")
            yield draft
            draft.saved_model.write_text(json.dumps({"format": FORMAT, **facts, "files": _files(draft)}))
            _check_replaceable(target)
            _swap(draft.root, target, work / "old")
        finally:
            shutil.rmtree(work, ignore_errors=True)
    except OSError as error:
        raise InputError(f"the model cannot be saved in {folder}: {error.strerror or error}") from None


def _swap(new: Path, target: Path, old: Path) -> None:
    try:
        if target.exists():
            target.rename(old)
        new.rename(target)
    finally:
        if old.exists() and not target.exists():
            old.rename(target)


def _check_replaceable(folder: Path) -> None:
    if folder.is_file():
        raise InputError(f"{folder} is a file; a model is saved as a folder")
    if Path.cwd().is_relative_to(folder):
        raise InputError(f"{folder} holds the working directory; save the model in a folder of its own")
    layout = Layout(folder)
    try:
        listed = facts_of(layout).get("files", [])
    except InputError:
        listed = []
    ours = {*listed, layout.saved_model.name} if listed else set()
    if others := [file for file in _files(layout) if file not in ours]:
        raise InputError(f"{folder} holds {others[0]}, which is no part of a saved model; name a new or empty folder")


def facts_of(layout: Layout) -> dict[str, Any]:
    """What a saved model says of itself. A results folder says nothing."""
    if not layout.saved_model.exists():
        return {}
    with store.reading(layout.saved_model) as file:
        contents: dict[str, Any] = json.loads(file.read_bytes())
    if contents.get("format") != FORMAT:
        raise InputError(f"{layout.root} has format {contents.get('format')}, but this segue reads format {FORMAT}")
    return contents


def _files(layout: Layout) -> list[str]:
    return sorted(str(path.relative_to(layout.root)) for path in layout.root.rglob("*") if not path.is_dir())

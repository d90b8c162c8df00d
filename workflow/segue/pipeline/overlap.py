"""Refusing a user's file that lies where a run would delete or overwrite it."""

import os
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from segue.errors import InputError
from segue.hashing import module_files
from segue.pipeline.folder import written_paths
from segue.pipeline.inputs import NIGHTLY_PATH_KEYS, PATH_KEYS, Inputs
from segue.sources.slices import list_files

# Every config key that names a file or folder of the user's. A star stands for any name.
USER_PATH_KEYS = (
    *PATH_KEYS,
    *NIGHTLY_PATH_KEYS,
    *("samples.queries", "samples.answers"),
    *("outside.*.file", "discover.genres.parents", "crawl_dir", "crawl.terms", "crawl.login_file"),
)
# A setting that has a value: its dotted key, the block that holds it, and its name there.
type Setting = tuple[str, dict[str, Any], str]


def check_overlap(config: dict[str, Any], inputs: Inputs) -> None:
    written = {name: path for path in _with_links(written_paths(inputs.results)) for name in _names_of(path)}
    cleared = set[Path]()
    for key, path in _user_paths(config, inputs):
        for step in sorted(_steps_to(path) - cleared):
            cleared.add(step)
            if owner := next(filter(None, map(written.get, _names_of(step))), None):
                raise InputError(
                    f"{key}: a run may delete or overwrite {path}, for segue writes to {owner}. "
                    "Move it elsewhere, or name another folder with results="
                )


def _user_paths(config: dict[str, Any], inputs: Inputs) -> Iterator[tuple[str, Path]]:
    for key, block, name in user_path_settings(config):
        yield key, Path(block[name]).expanduser()
    for key, block, name in _settings(config, ["variants", "*", "method"]):
        if ":" in block[name]:
            yield from ((key, file) for file in module_files(block[name].partition(":")[0]))
    if inputs.kind == "mpd" and inputs.playlists.is_dir():
        yield from (("playlists", inputs.playlists / file.name) for file in list_files(inputs.playlists))
    if inputs.kind == "table":
        yield from (("playlists", file) for file in _links_in(inputs.playlists))
    if inputs.kind != "demo" and inputs.challenge and config["challenge"]:
        yield "challenge", inputs.challenge


def user_path_settings(config: dict[str, Any]) -> list[Setting]:
    return [setting for pattern in USER_PATH_KEYS for setting in _settings(config, pattern.split("."))]


def _settings(block: dict[str, Any], pattern: list[str]) -> Iterator[Setting]:
    first, *rest = pattern
    for name in block if first == "*" else [first]:
        if rest:
            yield from ((f"{name}.{key}", inner, last) for key, inner, last in _settings(block[name], rest))
        elif block[name]:
            yield name, block, name


def _steps_to(path: Path) -> set[Path]:
    """The path and the folders above it, both where a link lies and where it leads."""
    where_it_lies = path.absolute().parent.resolve() / path.name
    return {step for end in (where_it_lies, path.resolve()) for step in (end, *end.parents) if step.name != ".."}


def _with_links(paths: list[Path]) -> list[Path]:
    """A job writes through a link to wherever it leads."""
    return [*paths, *(link for path in paths for link in _links_in(path))]


def _links_in(folder: Path) -> list[Path]:
    held = (Path(top, name) for top, folders, files in os.walk(folder) for name in (*folders, *files))
    return [path for path in held if path.is_symlink()]


def _names_of(path: Path) -> list[object]:
    """A folder is also known by its inode, since another letter case or mount may spell it otherwise."""
    try:
        status = path.stat() if path.is_dir() else None
    except OSError:
        status = None
    return [os.path.realpath(path), *([(status.st_dev, status.st_ino)] if status else [])]

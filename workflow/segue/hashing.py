"""Hashes of code and files that change only when a result could."""

import hashlib
import json
import sys
from collections.abc import Iterable
from functools import cache
from importlib.util import find_spec
from pathlib import Path

from segue.outlines import outline

PACKAGE = Path(__file__).parent
# These run jobs, report on them or only hand on names, and shape no result.
PLUMBING_MODULES = (
    *("__init__", "errors", "hashing", "outlines", "writable"),
    *("data/layout", "data/mending", "data/served", "pipeline/__init__", "pipeline/job"),
)
PLUMBING = {PACKAGE / f"{name}.py" for name in PLUMBING_MODULES}
INSTALLED = {"site-packages", "dist-packages"}
LARGEST_HASHED_FILE = 32 * 2**20


def digest(value: object) -> str:
    text = json.dumps(value, sort_keys=True, default=str)
    return hashlib.sha256(text.encode()).hexdigest()[:20]


def file_checksum(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


def file_fingerprint(path: Path) -> str | None:
    """A small file's checksum, or a large one's size and time. A folder's covers all that it holds."""
    if path.is_dir():
        files = sorted(file for file in path.rglob("[!.]*") if file.is_file())
        return digest([(file.relative_to(path), _size_and_time(file)) for file in files])
    if not path.exists():
        return None
    return file_checksum(path) if path.stat().st_size <= LARGEST_HASHED_FILE else _size_and_time(path)


def _size_and_time(file: Path) -> str:
    status = file.stat()
    return f"{status.st_size}:{status.st_mtime_ns}"


@cache
def module_files(module: str) -> list[Path]:
    """The files that importing `module` would run, its packages' first. Nothing is imported."""
    top, *below = module.split(".")
    spec = None if top in sys.stdlib_module_names or top == "__main__" else find_spec(top)
    if spec is None:
        return []
    if spec.submodule_search_locations is None:
        return [Path(spec.origin)] if spec.origin and spec.origin.endswith(".py") else []
    return [file for folder in spec.submodule_search_locations for file in _files_below(Path(folder), below)]


def _files_below(package: Path, names: list[str]) -> list[Path]:
    """`names` may end with something that a module defines, which has no file."""
    files = [package / "__init__.py"]
    for name in names:
        files += [package / f"{name}.py", package / name / "__init__.py"]
        package /= name
    return [file for file in files if file.is_file()]


def code_hash(files: Iterable[Path]) -> str:
    """Covers these files and the code that they import, but no comment, docstring or third party's package."""
    pending, trees = list(files), dict[Path, str]()
    while pending:
        file = pending.pop()
        if file not in trees and file not in PLUMBING:
            trees[file], imported = _read_code(file)
            pending += imported
    return digest(sorted(trees.values()))


@cache
def _read_code(file: Path) -> tuple[str, list[Path]]:
    try:
        tree, imports = outline(file.read_bytes())
    except SyntaxError:
        return file_checksum(file), []  # The job that imports it says what is wrong.
    return tree, [found for module, level in imports for found in _imported_files(module, level, file)]


def _imported_files(module: str, level: int, importer: Path) -> list[Path]:
    if level:
        return _files_below(importer.parents[level - 1], module.split("."))
    return module_files(module) if _is_followed(module, importer) else []


def _is_followed(module: str, importer: Path) -> bool:
    """Into segue; and from a user's code into its own package and whatever else is not installed."""
    top = module.partition(".")[0]
    if top == PACKAGE.name:
        return True
    if importer.is_relative_to(PACKAGE):
        return False
    return top in importer.parent.parts or all(INSTALLED.isdisjoint(file.parts) for file in module_files(module))

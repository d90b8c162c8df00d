"""Hashes of code and files that change only when a result could."""

import ast
import hashlib
import json
from collections.abc import Iterable
from functools import cache
from pathlib import Path

PACKAGE = Path(__file__).parent
# These run jobs and report on them, but shape no result.
PLUMBING = {"segue.pipeline.job", "segue.hashing", "segue.errors"}
LARGEST_HASHED_FILE = 32 * 2**20


def digest(value: object) -> str:
    text = json.dumps(value, sort_keys=True, default=str)
    return hashlib.sha256(text.encode()).hexdigest()[:20]


def file_checksum(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


def file_fingerprint(path: Path) -> str:
    """A small file's checksum, or a large one's size and time."""
    status = path.stat()
    if status.st_size <= LARGEST_HASHED_FILE:
        return file_checksum(path)
    return f"{status.st_size}:{status.st_mtime_ns}"


def module_file(module: str) -> Path:
    return PACKAGE.parent / f"{module.replace('.', '/')}.py"


def code_hash(files: Iterable[Path]) -> str:
    """Covers these files and the library that they import, but no comment or docstring."""
    pending, trees = list(files), dict[Path, str]()
    while pending:
        file = pending.pop()
        if file not in trees:
            trees[file], imported = _read_code(file)
            pending += imported
    return digest(sorted(trees.values()))


@cache
def _read_code(file: Path) -> tuple[str, list[Path]]:
    tree = ast.parse(file.read_bytes())
    modules = set[str]()
    for node in ast.walk(tree):
        if isinstance(node, ast.Import):
            modules |= {alias.name for alias in node.names}
        elif isinstance(node, ast.ImportFrom) and node.module:
            modules |= {node.module, *(f"{node.module}.{alias.name}" for alias in node.names)}
        elif isinstance(node, ast.Module | ast.ClassDef | ast.FunctionDef):
            node.body = [statement for statement in node.body if not _is_docstring(statement)]
    ours = [module_file(name) for name in modules - PLUMBING if name.startswith("segue.")]
    return digest(ast.dump(tree)), [path for path in ours if path.exists()]


def _is_docstring(statement: ast.stmt) -> bool:
    return isinstance(statement, ast.Expr) and isinstance(statement.value, ast.Constant)

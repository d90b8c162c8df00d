"""What a source file says, apart from its comments and docstrings, and what it imports.

Every job would parse dozens of files for this, so each answer is kept in the user's cache, under the file's content.
"""

import ast
import hashlib
import json
import sys
import uuid
from contextlib import suppress
from pathlib import Path

from platformdirs import user_cache_path

FOLDER = user_cache_path("segue") / "outlines"
# An answer holds only for this Python and for the code below.
VERSION = sys.version.encode() + Path(__file__).read_bytes()

# A hash of the syntax tree, and each imported name with the number of its leading dots.
Outline = tuple[str, list[tuple[str, int]]]


def outline(source: bytes) -> Outline:
    kept = FOLDER / hashlib.sha256(VERSION + source).hexdigest()
    with suppress(OSError, ValueError):
        tree, imports = json.loads(kept.read_bytes())
        return tree, imports
    found = _parsed(source)
    with suppress(OSError):
        FOLDER.mkdir(parents=True, exist_ok=True)
        draft = FOLDER / uuid.uuid4().hex
        draft.write_text(json.dumps(found))
        draft.replace(kept)
    return found


def _parsed(source: bytes) -> Outline:
    tree, imports = ast.parse(source), list[tuple[str, int]]()
    for node in ast.walk(tree):
        if isinstance(node, ast.Import):
            imports += [(alias.name, 0) for alias in node.names]
        elif isinstance(node, ast.ImportFrom):
            imports += [(".".join(filter(None, [node.module, alias.name])), node.level) for alias in node.names]
        elif isinstance(node, ast.Module | ast.ClassDef | ast.FunctionDef):
            node.body = [statement for statement in node.body if not _is_docstring(statement)]
    return hashlib.sha256(json.dumps(ast.dump(tree)).encode()).hexdigest()[:20], imports


def _is_docstring(statement: ast.stmt) -> bool:
    return isinstance(statement, ast.Expr) and isinstance(statement.value, ast.Constant)

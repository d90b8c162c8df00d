"""Finding a class by its import path, `module:Class`, without importing what nobody has vouched for."""

import importlib
import sys
from collections.abc import Collection
from functools import reduce
from pathlib import Path
from typing import Any

from segue.errors import InputError


class MissingClassError(InputError):
    """The import path leads to no class."""


class UntrustedError(InputError):
    """The import path leads to a module that the caller has not named."""


def import_path(kind: type) -> str:
    return f"{kind.__module__}:{kind.__qualname__}"


def package_of(code: str) -> str:
    return code.partition(":")[0].partition(".")[0]


def is_ours(code: str) -> bool:
    return package_of(code) == "segue"


def class_named(code: str, trust: Collection[str] = ()) -> Any:
    """A class of segue, or of a module or package in `trust`, imported only now."""
    module, _, attributes = code.partition(":")
    if not _is_trusted(module, trust):
        raise UntrustedError(
            f"{code} is not a class of segue, and loading it runs the code of {module}. If you trust that "
            f"module, name it: --trust {module} in a command, or trust={module!r} in Python"
        )
    if not is_ours(code) and str(Path.cwd()) not in sys.path:
        sys.path.append(str(Path.cwd()))
    try:
        found: Any = importlib.import_module(module)
    except SyntaxError as error:
        raise InputError(f"{module} cannot be imported: {error}") from None
    except ModuleNotFoundError as error:
        if not f"{module}.".startswith(f"{error.name}."):
            raise InputError(f"{module} cannot be imported: {error}") from None
        places = "" if is_ours(code) else " in the working directory, on PYTHONPATH or among the installed packages"
        raise MissingClassError(f"there is no module {module}{places}") from None
    found = reduce(lambda owner, name: getattr(owner, name, None), attributes.split("."), found)
    # A trusted module's own imports are not vouched for.
    if not isinstance(found, type) or not _is_trusted(found.__module__, trust):
        raise MissingClassError(f"{module} defines no class {attributes}")
    return found


def _is_trusted(module: str, trust: Collection[str]) -> bool:
    # Importing a package's __main__ would run it as a program.
    return not module.endswith(".__main__") and any(f"{module}.".startswith(f"{name}.") for name in ("segue", *trust))

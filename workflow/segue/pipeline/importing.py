"""Living beside other people's code: an importer's config, and the path on which jobs find modules."""

import difflib
import os
import sys
from importlib.machinery import PathFinder
from pathlib import Path
from typing import Any

from segue.errors import InputError
from segue.pipeline import PACKAGE, ROOT
from segue.pipeline.config import load_config
from segue.pipeline.settings import Config

BLOCK = "segue"
# A foreign key this much like one of segue's is refused as a slip, such as `playlist`, rather than ignored.
LIKELY_SLIP = 0.9


def own_config(config: dict[str, Any], shared: bool) -> dict[str, Any]:
    """segue's checked part of a config that may be `shared` with an importer: its block, or else its keys."""
    if not shared:
        return load_config(ROOT, config)
    if BLOCK in config:
        return load_config(ROOT, config[BLOCK] or {})
    known = list(Config.model_fields)
    ours = {key: value for key, value in config.items() if difflib.get_close_matches(str(key), known, 1, LIKELY_SLIP)}
    try:
        return load_config(ROOT, ours)
    except InputError as error:
        raise InputError(f"{error} (If that key is your own, put segue's keys in a block named {BLOCK}.)") from None


def share_import_path() -> None:
    """Let jobs import the very library that stamps them, and a user's method from the working directory.

    A job searches its interpreter's own path first, and then this process's.
    """
    sys.path.append(str(Path.cwd()))
    elsewhere = [folder for folder in sys.path if Path(folder).resolve() != PACKAGE.parent.resolve()]
    other_copy = PathFinder.find_spec("segue", elsewhere)
    if other_copy and other_copy.origin:
        os.environ["PYTHONPATH"] = os.pathsep.join(filter(None, [str(PACKAGE.parent), os.environ.get("PYTHONPATH")]))

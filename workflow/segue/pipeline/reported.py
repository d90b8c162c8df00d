"""The config as a report shows it. A report gets passed around, so it leaves out what may be private."""

from copy import deepcopy
from pathlib import Path
from typing import Any

from segue.pipeline.inputs import PATH_KEYS

# The report names its inputs elsewhere, and the rest of these shape none of its figures.
UNREPORTED = {
    *PATH_KEYS,
    *("tracks", "queries", "results", "crawl_dir"),
    *("team", "cluster", "crawl", "replace", "rebuild", "refresh", "recommend", "title_encoder", "encoded_titles"),
}


def reported(config: dict[str, Any]) -> dict[str, Any]:
    """A file that remains goes by its name alone."""
    shown = deepcopy({key: value for key, value in config.items() if key not in UNREPORTED})
    files = [(shown["samples"], "queries"), (shown["samples"], "answers"), (shown["discover"]["genres"], "parents")]
    for block, key in [*files, *((each, "file") for each in shown["outside"].values())]:
        block[key] = block[key] and Path(block[key]).name
    return shown

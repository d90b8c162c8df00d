"""The config as a report shows it. A report gets passed around, so it leaves out what may be private."""

from copy import deepcopy
from pathlib import Path
from typing import Any

from segue.pipeline.inputs import PATH_KEYS
from segue.pipeline.overlap import user_path_settings

# The report names its inputs elsewhere, and the rest of these shape none of its figures.
UNREPORTED = {
    *PATH_KEYS,
    *("tracks", "queries", "results", "crawl_dir"),
    *("team", "cluster", "crawl", "replace", "rebuild", "refresh", "recommend", "title_encoder", "encoded_titles"),
}


def reported(config: dict[str, Any]) -> dict[str, Any]:
    """A file that remains goes by its name alone."""
    shown = deepcopy(config)
    for _, block, name in user_path_settings(shown):
        block[name] = Path(block[name]).name
    return {key: value for key, value in shown.items() if key not in UNREPORTED}

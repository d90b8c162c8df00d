"""The record that a finished job leaves in the results folder. An empty record is an unfinished job."""

import json
from pathlib import Path
from typing import Any


def file_sizes(output: Path) -> dict[str, int]:
    files = sorted(output.rglob("*")) if output.is_dir() else [output]
    return {str(file.relative_to(output)): file.stat().st_size for file in files if file.is_file()}


def read_records(folder: Path) -> dict[str, dict[str, Any]]:
    """The finished jobs by name, such as `fit_model/full/s_knn`."""
    texts = {
        str(file.relative_to(folder).with_suffix("")): file.read_bytes() for file in sorted(folder.rglob("*.json"))
    }
    return {name: json.loads(text) for name, text in texts.items() if text}


def is_finished(results: Path, record: Path, stamp: str) -> bool:
    """Whether the job finished under this stamp, and what is left of its outputs is whole."""
    try:
        facts = json.loads(record.read_bytes())
        return facts["stamp"] == stamp and all(
            (results / output / file).stat().st_size == size
            for output, sizes in facts.get("outputs", {}).items()
            if (results / output).exists()
            for file, size in sizes.items()
        )
    except (OSError, ValueError):
        return False

"""The record that a finished job leaves in the results folder. An empty record is an unfinished job."""

import json
import os
from collections.abc import Iterable
from pathlib import Path
from typing import Any


def record_file(results: Path, job_name: str) -> Path:
    return results / "jobs" / f"{job_name}.json"


def output_sizes(results: Path, outputs: Iterable[Path]) -> dict[str, dict[str, int]]:
    return {os.path.relpath(output, results): _file_sizes(output) for output in outputs}


def _file_sizes(output: Path) -> dict[str, int]:
    # Snakemake keeps a hidden file of its own in a folder.
    files = sorted(output.rglob("[!.]*")) if output.is_dir() else [output]
    return {str(file.relative_to(output)): file.stat().st_size for file in files if file.is_file()}


def _read(file: Path) -> dict[str, Any]:
    try:
        return dict(json.loads(file.read_bytes()))
    except (OSError, ValueError):
        return {}


def read_records(folder: Path) -> dict[str, dict[str, Any]]:
    """The finished and measured jobs by name, such as `fit_model/full/s_knn`."""
    found = {str(file.relative_to(folder).with_suffix("")): _read(file) for file in sorted(folder.rglob("*.json"))}
    return {name: facts for name, facts in found.items() if "seconds" in facts}


def amend(results: Path, job_name: str, facts: dict[str, Any]) -> None:
    file = record_file(results, job_name)
    file.parent.mkdir(parents=True, exist_ok=True)
    file.write_text(json.dumps(_read(file) | facts))


def is_finished(results: Path, job_name: str, stamp: str) -> bool:
    """Whether the job finished under this stamp, and what is left of its outputs is whole."""
    facts = _read(record_file(results, job_name))
    try:
        return facts.get("stamp") == stamp and all(
            (results / output / file).stat().st_size == size
            for output, sizes in facts.get("outputs", {}).items()
            if (results / output).exists()
            for file, size in sizes.items()
        )
    except OSError:
        return False

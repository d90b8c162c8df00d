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


def input_origins(results: Path, inputs: Iterable[Path]) -> dict[str, Any]:
    """The corpus that each stored input belongs to. It tells of a new corpus where file times were lost."""
    origins = {os.path.relpath(path, results): _origin(path) for path in inputs}
    return {name: origin for name, origin in origins.items() if origin}


def _origin(stored: Path) -> Any:
    return _read(stored / "manifest.json").get("origin")


def _read(file: Path) -> dict[str, Any]:
    try:
        return dict(json.loads(file.read_bytes()))
    except OSError, ValueError:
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
    """Whether the job finished under this stamp and on today's corpus, and what is left of its outputs is whole."""
    facts = _read(record_file(results, job_name))
    same_corpus = all(_origin(results / name) in (origin, None) for name, origin in facts.get("origins", {}).items())
    return facts.get("stamp") == stamp and same_corpus and _are_whole(results, facts.get("outputs", {}))


def _are_whole(results: Path, outputs: dict[str, dict[str, int]]) -> bool:
    try:
        return all(
            (results / output / file).stat().st_size == size
            for output, sizes in outputs.items()
            if (results / output).exists()
            for file, size in sizes.items()
        )
    except OSError:
        return False

"""The files of a Parquet folder. The workflow asks before any job, so no heavy library is imported."""

import re
from pathlib import Path

from segue.sources.slices import File, list_files

PARQUET_NAME = re.compile(r"(?i).*\.(?:parquet|parq|pq)")


def parquet_files(folder: Path) -> list[File]:
    """In order of their names, with part-2 before part-10. Names that start with _ or . are a writer's own."""
    files = list_files(folder, PARQUET_NAME)
    shown = [file for file in files if not any(part.startswith(("_", ".")) for part in Path(file.name).parts)]
    return sorted(shown, key=lambda file: re.sub(r"\d+", lambda number: number[0].zfill(20), file.name))


def is_parquet_folder(path: Path) -> bool:
    """A folder of MPD slices may also hold results, which are Parquet files."""
    return path.is_dir() and not list_files(path) and bool(parquet_files(path))

"""About how many entries a source holds, found without reading it."""

import zlib
from pathlib import Path
from typing import Any

from segue.pipeline.inputs import Inputs
from segue.sources.slices import batches
from segue.sources.spotify import checkpoint
from segue.sources.tables.folders import parquet_files
from segue.sources.tables.marks import GZIP_MARK, PARQUET_MARK

# The MPD's averages.
PLAYLIST_ENTRIES = 66.35
SLICE_BYTES_PER_ENTRY = 500
CRAWL_BYTES_PER_ENTRY = 30
SAMPLED_BYTES = 2**18


def estimated_entries(inputs: Inputs, config: dict[str, Any]) -> float:
    source = inputs.playlists
    if inputs.kind == "demo":
        return config["demo"]["playlists"] * PLAYLIST_ENTRIES
    if inputs.kind == "mpd":
        return sum(file.size for files in batches(source, 1).values() for file in files) / SLICE_BYTES_PER_ENTRY
    if inputs.kind == "stored":
        return table_rows(source / "entries.parquet")
    if inputs.kind == "crawl":
        return (source / checkpoint.FILE).stat().st_size / CRAWL_BYTES_PER_ENTRY if checkpoint.is_crawl(source) else 0
    return table_rows(source)


def table_rows(table: Path) -> float:
    if table.is_dir():
        return sum(_parquet_values(table / file.name) for file in parquet_files(table))
    with table.open("rb") as file:
        head = file.read(SAMPLED_BYTES)
    if head.startswith(PARQUET_MARK):
        return _parquet_values(table)
    try:
        text = zlib.decompressobj(31).decompress(head) if head.startswith(GZIP_MARK) else head
    except zlib.error:
        return 0  # Ingestion says what is wrong with it.
    return max(text.count(b"\n"), text.count(b"\r")) * table.stat().st_size / len(head)


def _parquet_values(table: Path) -> int:
    """Values rather than rows, because a row may hold a playlist's list of tracks."""
    from pyarrow.parquet import read_metadata

    try:
        metadata = read_metadata(table)
    except OSError, ValueError:
        return 0  # Ingestion says what is wrong with it.
    groups = map(metadata.row_group, range(metadata.num_row_groups))
    return sum(max(group.column(place).num_values for place in range(group.num_columns)) for group in groups)

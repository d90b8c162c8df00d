"""A table of recommendations as a file. It is written a batch at a time, and appears only when it is whole."""

import os
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import BinaryIO

import polars as pl
import pyarrow.parquet as pq

from segue.data.ids import HEX_MARK
from segue.errors import InputError
from segue.spreadsheets import as_text

SUFFIXES = (".parquet", ".csv")
ROWS_AT_A_TIME = 250_000


def check_output(file: Path) -> None:
    if file.suffix.lower() not in SUFFIXES or file.is_dir():
        raise InputError(f"{file}: name a file that ends in {' or '.join(SUFFIXES)}")


def write_table(batches: Iterable[pl.DataFrame], file: Path, synthetic: bool) -> None:
    """As Parquet or CSV, by the file's suffix."""
    check_output(file)
    file.parent.mkdir(parents=True, exist_ok=True)
    draft = file.with_name(f".{file.name}.{os.getpid()}")
    try:
        with draft.open("wb") as stream:
            (write_csv if file.suffix.lower() == ".csv" else _write_parquet)(batches, stream, synthetic)
        draft.replace(file)
    finally:
        draft.unlink(missing_ok=True)


def write_csv(batches: Iterable[pl.DataFrame], stream: BinaryIO, synthetic: bool) -> None:
    marks = {"synthetic": True} if synthetic else {}
    for place, batch in enumerate(batches):
        spelled = batch.with_columns(pl.col(pl.Binary).bin.encode("hex").str.replace("^", HEX_MARK))
        stream.write(as_text(spelled).with_columns(**marks).write_csv(include_header=place == 0).encode())


def read_shards(files: Iterable[Path]) -> Iterator[pl.DataFrame]:
    for file in files:
        with pq.ParquetFile(file) as shard:
            yield pl.DataFrame(shard.schema_arrow.empty_table())
            yield from map(pl.DataFrame, shard.iter_batches(ROWS_AT_A_TIME))


def _write_parquet(batches: Iterable[pl.DataFrame], stream: BinaryIO, synthetic: bool) -> None:
    tables = (batch.to_arrow() for batch in batches)
    first = next(tables)
    schema = first.schema.with_metadata({"synthetic": str(synthetic).lower()})
    with pq.ParquetWriter(stream, schema, compression="zstd") as writer:
        writer.write_table(first)
        for table in tables:
            writer.write_table(table)

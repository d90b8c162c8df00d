"""Any table, be it text, Parquet or a frame, as batches of text cells."""

import csv
import gzip
import re
import zlib
from collections.abc import Collection, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass
from io import BufferedIOBase, BytesIO
from os import PathLike
from pathlib import Path
from typing import Any

import polars as pl
import pyarrow as pa

from segue.errors import InputError
from segue.sources.tables.cells import as_text, present
from segue.sources.tables.decoding import Decoder
from segue.sources.tables.delimited import Delimited, Rescue
from segue.sources.tables.faults import Faults
from segue.sources.tables.header import Aliases, Header
from segue.sources.tables.marks import GZIP_MARK, PARQUET_MARK
from segue.sources.tables.settings import ReadSettings
from segue.sources.tables.typed import Frame, Parquet

JSON_START = re.compile(rb'[\s\[]*\{\s*"')
# How other kinds of file begin.
NO_TABLES = {
    "an archive or a workbook": (
        b"PK\3\4",
        b"\xd0\xcf\x11\xe0",
        b"\xfd7zXZ",
        b"\x28\xb5\x2f\xfd",
        b"BZh9",
        b"7z\xbc\xaf",
    ),
    "a database or an Arrow file": (b"SQLite format", b"ARROW1"),
    "a document or a picture": (b"%PDF", b"{\\rtf", b"\x89PNG", b"\xff\xd8\xff"),
}


@dataclass(frozen=True)
class Table:
    source: Delimited | Parquet | Frame

    @staticmethod
    def open(source: Any, aliases: Aliases, settings: ReadSettings | None = None) -> Table:
        """From a path or a frame. Only the header is read, and the aliases tell it from the rows above it."""
        if not isinstance(source, str | PathLike):
            return Table(Frame.open(source))
        path, label = Path(source).expanduser(), str(source)
        with explained(label):
            if path.is_dir():
                return Table(Parquet.open(path, label))
            with path.open("rb") as file:
                start = file.read(16)
            if start.startswith(PARQUET_MARK):
                return Table(Parquet.open(path, label))
            refuse_other_kinds(start, label)
            if JSON_START.match(start):
                raise InputError(f"{label} is JSON, not a CSV, TSV or Parquet table: save it as one")

            def stream() -> BufferedIOBase:
                return gzip.GzipFile(path) if start.startswith(GZIP_MARK) else path.open("rb")

            decoder = Decoder(label, settings.encoding if settings else None, settable=settings is not None)
            return Table(Delimited.open(stream, decoder, aliases))

    @staticmethod
    def of_bytes(data: bytes, decoder: Decoder, aliases: Aliases) -> Table:
        with explained(decoder.label):
            if data.startswith(PARQUET_MARK):
                return Table(Parquet.open(BytesIO(data), decoder.label))
            return Table(Delimited.open(lambda: BytesIO(data), decoder, aliases))

    @property
    def header(self) -> Header:
        return self.source.header

    def sample(self) -> list[pl.Series]:
        """Every column's first cells, without the rows that are blank or faulty. Lists stay lists."""
        with explained(self.header.label):
            raw = self.source.sample()
            if raw is None:
                return [pl.Series(dtype=pl.String) for _ in self.header.names]
            rows = pl.DataFrame([cells if cells.dtype.is_nested() else as_text(cells) for cells in raw])
        return self._data(rows, {name: int(name) for name in rows.columns}).get_columns()

    def read(self, places: Mapping[str, int], lists: Collection[str] = ()) -> pl.DataFrame:
        return pl.concat(self.batches(places, Faults(self.header.label), lists))

    def batches(
        self, places: Mapping[str, int], faults: Faults, typed: Collection[str] = (), rescue: Rescue | None = None
    ) -> Iterator[pl.DataFrame]:
        """These columns as text, and `row` as a spreadsheet counts. Those in `typed` may be lists or dates."""
        row, filled = self.header.rows + 1, 0
        with explained(self.header.label):
            for raw in self.source.batches(sorted(set(places.values())), faults, rescue):
                cells = {column: self._cells(raw, place, column in typed) for column, place in places.items()}
                numbers = pl.int_range(row, row + len(raw), dtype=pl.UInt32)
                batch = self._data(pl.DataFrame(cells).with_columns(row=numbers), places)
                row, filled = row + len(raw), filled + len(batch)
                if len(batch):
                    yield batch
        if not filled:
            raise InputError(
                f"{self.header.label} has no rows under its header{' that can be read' * bool(faults.skipped)}"
            )

    def numbers(self, rows: pl.DataFrame, column: str) -> pl.Series:
        """A column of measures under a thousand, where a comma can only be a decimal mark."""
        text = rows.select(present(pl.col(column))).to_series()
        values = text.str.replace_many([",", "\u2212"], [".", "-"]).cast(pl.Float32, strict=False)
        self.refuse(rows, text.is_not_null() & ~values.is_finite().fill_null(False), column, "is not a number")
        return values

    def refuse(self, rows: pl.DataFrame, wrong: pl.Series | pl.Expr, column: str, fault: str) -> None:
        """Stop at the first wrong row, if there is one."""
        Faults(self.header.label).sound(rows, wrong, column, fault)

    def _cells(self, raw: pl.DataFrame, place: int, typed: bool) -> pl.Series:
        cells = raw[str(place)]
        if typed and (cells.dtype.is_nested() or cells.dtype in (pl.Date, pl.Datetime)):
            return cells
        if cells.dtype.is_nested():
            raise InputError(f"{self.header.label}: the column {self.header.names[place]} must hold single values")
        return as_text(cells)

    def _data(self, rows: pl.DataFrame, places: Mapping[str, int]) -> pl.DataFrame:
        """Without blank rows, and without the headers of files that were joined end to end."""
        unwanted = pl.all_horizontal(pl.col(list(places)).is_null())
        if self.header.separator:
            names = {column: self.header.names[place] for column, place in places.items()}
            unwanted |= pl.all_horizontal(pl.col(column).eq_missing(name or None) for column, name in names.items())
        return rows.remove(unwanted)


def refuse_other_kinds(start: bytes, label: str) -> None:
    for kind, marks in NO_TABLES.items():
        if start.startswith(marks):
            raise InputError(f"{label} is {kind}, not a CSV, TSV or Parquet table: unpack it, or save it as one")


@contextmanager
def explained(label: str) -> Iterator[None]:
    try:
        yield
    except (OSError, EOFError, zlib.error, csv.Error, pa.ArrowException, pl.exceptions.PolarsError) as error:
        raise InputError(f"{label} cannot be read as a table: {error}") from None

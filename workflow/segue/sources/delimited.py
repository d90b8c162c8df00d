"""The one reader of CSV, TSV and Parquet tables, as people really save them. Every cell stays text."""

import csv
import gzip
import io
import re
import zlib
from collections import Counter
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from itertools import islice
from pathlib import Path

import polars as pl
import pyarrow as pa
import pyarrow.csv
import pyarrow.parquet

from segue.errors import InputError

SEPARATORS = ",;\t|"
HEAD_CHARACTERS = 2**17
HEAD_ROWS = 50
BATCH_BYTES = 2**24
BATCH_ROWS = 2**18
NO_VALUE = ["na", "n/a", "#n/a", "nan", "null", "none", "undefined", "-", r"\n"]
NOT_UTF8 = 'is not UTF-8 text: save it as "CSV UTF-8"'

Aliases = Mapping[str, Sequence[str]]


@dataclass(frozen=True)
class Header:
    """A table's column names, and how its rows begin. `lines` and `rows` count up to and with the header."""

    label: str
    names: tuple[str, ...]
    separator: str | None = None
    lines: int = 0
    rows: int = 0

    def find(self, aliases: Aliases) -> dict[str, int]:
        """The place of each column that is there, under the first of its aliases that is."""
        keys, places = list(map(column_key, self.names)), {}
        for column, names in aliases.items():
            if name := next((name for name in names if column_key(name) in keys), None):
                if keys.count(column_key(name)) > 1:
                    raise InputError(f"{self.label} has more than one column named {name}: rename or remove one")
                places[column] = keys.index(column_key(name))
        return places

    def lacks(self, what: str) -> InputError:
        names = ", ".join(repr(name[:40]) for name in self.names[:40])
        return InputError(f"{self.label} needs {what}; its columns are {names}")


@dataclass(frozen=True)
class Table:
    path: Path
    header: Header

    @staticmethod
    def open(path: Path, aliases: Aliases) -> "Table":
        """Read the header alone. The aliases tell it from the rows above it."""
        with _explained(path):
            with path.open("rb") as file:
                if file.read(4) == b"PAR1":
                    return Table(path, Header(str(path), tuple(pyarrow.parquet.read_schema(file).names)))
            with io.TextIOWrapper(_bytes_of(path), "utf-8-sig", newline="") as text:
                return Table(path, find_header(text.read(HEAD_CHARACTERS), str(path), aliases))

    def read(self, places: Mapping[str, int], lists: Collection[str] = ()) -> pl.DataFrame:
        return pl.concat(self.batches(places, lists))

    def batches(self, places: Mapping[str, int], lists: Collection[str] = ()) -> Iterator[pl.DataFrame]:
        """These columns, trimmed and null where empty, and `row` as a spreadsheet counts.

        Blank rows and the headers of files joined end to end are left out.
        Only the columns in `lists` may be Parquet lists.
        """
        row, filled = self.header.rows + 1, 0
        blank = pl.all_horizontal(pl.col(list(places)).is_null())
        single = [column for column in places if column not in lists]
        header_again = pl.all_horizontal(pl.col(key).eq_missing(self.header.names[places[key]]) for key in single)
        with _explained(self.path):
            for raw in (self._delimited if self.header.separator else self._parquet)(sorted(set(places.values()))):
                for column, place in places.items():
                    if raw[str(place)].dtype.is_nested() and column not in lists:
                        raise InputError(f"{self.path}: the column {self.header.names[place]} must hold single values")
                batch = raw.select(_text(raw[str(place)]).alias(column) for column, place in places.items())
                batch = batch.with_row_index("row", row).filter(~blank & ~header_again)
                for column in single if self.header.separator else ():
                    swallowed = pl.col(column).str.contains(f"\n.*[{self.header.separator}]")
                    self.refuse(batch, swallowed, column, "runs into the next row: a quote is never closed")
                row, filled = row + len(raw), filled + len(batch)
                yield batch
        if not filled:
            raise InputError(f"{self.path} has no rows under its header")

    def numbers(self, rows: pl.DataFrame, column: str) -> pl.Series:
        """A column of measures under a thousand, where a comma can only be a decimal mark."""
        text = rows.select(present(pl.col(column))).to_series()
        values = text.str.replace_many([",", "\u2212"], [".", "-"]).cast(pl.Float32, strict=False)
        self.refuse(rows, text.is_not_null() & ~values.is_finite().fill_null(False), column, "is not a number")
        return values

    def refuse(self, rows: pl.DataFrame, wrong: pl.Series | pl.Expr, column: str, fault: str) -> None:
        """Stop at the first wrong row, if there is one."""
        if len(found := rows.filter(wrong)):
            value = "" if found[column][0] is None else f" {found[column][0][:80]!r}"
            raise InputError(f"{self.path}, row {found['row'][0]}: the {column}{value} {fault}")

    def _parquet(self, places: list[int]) -> Iterator[pl.DataFrame]:
        names = {self.header.names[place]: str(place) for place in places}
        with pyarrow.parquet.ParquetFile(self.path) as file:
            for batch in file.iter_batches(BATCH_ROWS, columns=list(names)):
                yield pl.DataFrame(batch).rename(names)

    def _delimited(self, places: list[int]) -> Iterator[pl.DataFrame]:
        # Arrow parses because polars pads a short row and, reading only some columns, passes a long one.
        names = list(map(str, range(len(self.header.names))))
        wanted, ragged, last_cell = sorted({*map(str, places), names[-1]}), [], ""

        def on_ragged(row: pyarrow.csv.InvalidRow) -> str:
            if not row.text.strip(f'{SEPARATORS} "'):
                return "skip"
            ragged.append(row)
            return "error"

        try:
            with _bytes_of(self.path) as file:
                for batch in pyarrow.csv.open_csv(
                    file,
                    pyarrow.csv.ReadOptions(
                        use_threads=False, block_size=BATCH_BYTES, skip_rows=self.header.lines, column_names=names
                    ),
                    pyarrow.csv.ParseOptions(
                        delimiter=self.header.separator,
                        newlines_in_values=True,
                        ignore_empty_lines=False,
                        invalid_row_handler=on_ragged,
                    ),
                    pyarrow.csv.ConvertOptions(column_types=dict.fromkeys(names, pa.string()), include_columns=wanted),
                ):
                    last_cell = batch[names[-1]][-1].as_py() if len(batch) else last_cell
                    yield pl.DataFrame(batch)
        except pa.ArrowInvalid as error:
            if ragged:
                raise ragged_row(self.header, f"row {ragged[0].number}", ragged[0].actual_columns) from None
            if "UTF8" in str(error):
                raise InputError(f"{self.path} {NOT_UTF8}") from None
            if not re.search("Empty CSV|Could not skip", str(error)):
                raise
        _, *swallowed = last_cell.split("\n")
        if swallowed and (not swallowed[-1] or swallowed[-1].count(self.header.separator or "") == len(names) - 1):
            raise InputError(f"{self.path}: the quote before {last_cell[:40]!r} is never closed")


def find_header(text: str, label: str, aliases: Aliases) -> Header:
    """The first row with the most known names, or else the first full row of the most regular reading."""
    text = text[:HEAD_CHARACTERS]
    if "\0" in text:
        raise InputError(f"{label} {NOT_UTF8}")
    known = {column_key(name) for names in aliases.values() for name in names}
    declared = re.match(r'"?sep=(.)', text, re.IGNORECASE)
    candidates = []
    for separator in declared[1] if declared and declared[1] in SEPARATORS else SEPARATORS:
        reader = csv.reader(io.StringIO(text, newline=""), delimiter=separator)
        rows = [
            Header(label, tuple(map(str.strip, cells)), separator, reader.line_num, row)
            for row, cells in enumerate(islice(reader, HEAD_ROWS), 1)
            if "".join(cells).strip() and not (declared and row == 1)
        ]
        widths = Counter(len(row.names) for row in rows if len(row.names) > 1)
        fullest = 0
        for row in rows:
            named, filled = len(known.intersection(map(column_key, row.names))), sum(map(bool, row.names))
            # Below a row that is as full, one known name is a song called "Name" or "Title".
            if named == 1 and 1 < filled <= fullest:
                named = 0
            fullest = max(fullest, filled)
            candidates.append(((named, widths[len(row.names)], filled, -row.rows), row))
    if not candidates:
        raise InputError(f"{label} is empty")
    return max(candidates, key=lambda candidate: candidate[0])[1]


def ragged_row(header: Header, where: str, cells: int) -> InputError:
    return InputError(
        f"{header.label}, {where}: {cells} cells under a header of {len(header.names)}. Remove the row if it is "
        f"no data, close any open quote, and put quotes around a cell that holds {header.separator!r}"
    )


def column_key(name: str) -> str:
    """`Track URI`, `track_uri` and `trackUri` are one name."""
    return re.sub(r"[\W_]", "", name.casefold()) or name.strip()


def either(names: Iterable[str]) -> str:
    return " or ".join(names)


def present(cells: pl.Expr) -> pl.Expr:
    """Null where a program wrote its word for no value. Not for names: NA and None are bands."""
    return pl.when(~cells.str.to_lowercase().is_in(NO_VALUE)).then(cells)


def _text(cells: pl.Series) -> pl.Series:
    if cells.dtype.is_nested():
        return cells.cast(pl.List(pl.String))
    text = cells.cast(pl.String).str.strip_chars()
    # A column of whole numbers turns to floats in pandas once a cell is empty.
    return (text.str.strip_suffix(".0") if cells.dtype.is_float() else text).replace("", None)


def _bytes_of(path: Path) -> gzip.GzipFile | io.BufferedReader:
    return gzip.GzipFile(path) if path.suffix.lower() == ".gz" else path.open("rb")


@contextmanager
def _explained(path: Path) -> Iterator[None]:
    if path.suffix.lower() in (".xlsx", ".xls", ".ods", ".numbers", ".zip"):
        raise InputError(f"{path} is not a CSV, TSV or Parquet table: unpack it, or save it as one")
    try:
        yield
    except UnicodeDecodeError:
        raise InputError(f"{path} {NOT_UTF8}") from None
    except (OSError, EOFError, zlib.error, csv.Error, pa.ArrowInvalid, pl.exceptions.InvalidOperationError) as error:
        raise InputError(f"{path} cannot be read as a table: {error}") from None

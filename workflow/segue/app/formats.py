"""An answer as a table, CSV or JSON, in which no name can act on a terminal or a spreadsheet."""

import json
import re
import sys
import unicodedata

import polars as pl

from segue.app.advisor import Answer
from segue.spreadsheets import as_text

# Control characters, line separators, and the marks that reverse the text after them.
UNPRINTABLE = "[\x00-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069]"
WIDEST_CELL = 40
TABLE_COLUMNS = {
    "tracks": ["rank", "artist", "name", "uri", "reason"],
    "playlists": ["rank", "similarity", "title", "artists", "length", "pid"],
}


def tell(message: str) -> None:
    print(f"segue: {re.sub(UNPRINTABLE, ' ', message)}", file=sys.stderr)


def as_json(answer: Answer) -> str:
    return json.dumps(answer.document(), indent=1) + "\n"


def as_csv(answer: Answer) -> str:
    marks = {"synthetic": True} if answer.facts["synthetic"] else {}
    return as_text(_printable(answer.rows)).with_columns(**marks).write_csv()


def as_table(answer: Answer) -> str:
    rows = _printable(answer.rows).select(TABLE_COLUMNS[answer.kind])
    columns = [_aligned(column) for column in rows if column.count() or not len(rows)]
    return "".join("  ".join(cells).rstrip() + "\n" for cells in zip(*columns, strict=True))


FORMATS = {"table": as_table, "csv": as_csv, "json": as_json}


def _printable(rows: pl.DataFrame) -> pl.DataFrame:
    return rows.with_columns(pl.col(pl.String).str.replace_all(UNPRINTABLE, " "))


def _aligned(column: pl.Series) -> list[str]:
    cells = [column.name, *(f"{cell:.3f}" if isinstance(cell, float) else str(cell or "") for cell in column)]
    if column.name not in ("uri", "pid", "reason"):
        cells = [cell if len(cell) <= WIDEST_CELL else f"{cell[: WIDEST_CELL - 1]}…" for cell in cells]
    widest = max(map(_width, cells))
    gaps = [" " * (widest - _width(cell)) for cell in cells]
    return [gap + cell if column.dtype.is_numeric() else cell + gap for gap, cell in zip(gaps, cells, strict=True)]


def _width(text: str) -> int:
    return sum(1 + (unicodedata.east_asian_width(mark) in "WF") for mark in text if not unicodedata.combining(mark))

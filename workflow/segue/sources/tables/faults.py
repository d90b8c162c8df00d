"""What becomes of a row that cannot be read: it stops the reading, or is skipped and listed."""

from dataclasses import dataclass, field
from typing import NamedTuple

import polars as pl

from segue.errors import InputError
from segue.sources.tables.settings import setting

LONGEST_QUOTE = 200


def counted(count: int, one: str, many: str = "") -> str:
    return f"{count:,} {one if count == 1 else many or f'{one}s'}"


class Skipped(NamedTuple):
    line: int
    text: str
    reason: str


@dataclass
class Faults:
    """`skip` is None for a table that has no such setting. `mended` counts the faulty rows that were read whole."""

    label: str
    skip: bool | None = None
    skipped: list[Skipped] = field(default_factory=list)
    mended: int = 0

    def add(self, row: int, text: str, fault: str, remedy: str = "") -> None:
        if not self.skip:
            way_past = f"To go on without such rows, set {setting('skip_malformed')}" if self.skip is False else ""
            raise InputError(". ".join(filter(None, (f"{self.label}, row {row}: {fault}", remedy, way_past))))
        self.skipped.append(Skipped(row, text[:LONGEST_QUOTE], fault))

    def sound(
        self, rows: pl.DataFrame, wrong: pl.Series | pl.Expr, column: str, fault: str, remedy: str = ""
    ) -> pl.DataFrame:
        """The rows but those that `wrong` marks for the fault of a cell."""
        found = rows.filter(wrong).select("row", column)
        for row, cell in found.iter_rows():
            value = "" if cell is None else f" {str(cell)[:80]!r}"
            self.add(row, str(cell or ""), f"the {column}{value} {fault}", remedy)
        return rows.remove(wrong) if len(found) else rows

"""CSV and TSV text as people really save it.

Arrow parses fast, but mangles a stray quote without a word. So a block of text goes to it unchanged only if all its
quotes are in order. Any other row is first rewritten, or else reported.
"""

import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from io import BufferedIOBase
from itertools import chain

import polars as pl
import pyarrow as pa
import pyarrow.csv

from segue.sources.tables.decoding import Decoder
from segue.sources.tables.faults import Faults, counted
from segue.sources.tables.header import HEAD_CHARACTERS, HEAD_ROWS, SEPARATORS, Aliases, Header, find_header
from segue.sources.tables.quoting import (
    has_plain_quotes,
    plain_row,
    quotes_only_at_need,
    quoting,
    with_own_quotes_escaped,
)

BATCH_BYTES = 2**24
SAMPLE_BYTES = 2**20
MOST_LINES_IN_A_ROW = 1000
# The last line that a database shell prints.
ROW_COUNT = re.compile(r"\(\d+ rows?(?: affected)?\)")

# Given a faulty row's text, and its cells if it is merely short, this returns the cells that are certain, or None.
Rescue = Callable[[str, list[str] | None], list[str] | None]


@dataclass(frozen=True)
class Delimited:
    stream: Callable[[], BufferedIOBase]
    decoder: Decoder
    header: Header
    keeps_needless_quotes: bool

    @staticmethod
    def open(stream: Callable[[], BufferedIOBase], decoder: Decoder, aliases: Aliases) -> Delimited:
        with stream() as file:
            blocks, head = decoder.blocks(file, HEAD_CHARACTERS), b""
            while len(head) < HEAD_CHARACTERS and (block := next(blocks, b"")):
                head += block
        header = find_header(head.decode(), decoder.label, aliases)
        first_rows = head.split(b"\n")[header.lines - 1 :][:HEAD_ROWS]
        return Delimited(stream, decoder, header, header.separator == "\t" and quotes_only_at_need(first_rows))

    @property
    def form(self) -> str:
        return f"{self.decoder.name} text"

    def dtype(self, place: int) -> None:
        """Text has no types."""

    def sample(self) -> pl.DataFrame | None:
        places, faults = range(len(self.header.names)), Faults(self.header.label, skip=True)
        return next(self._parsed(places, _Mender(self.header, faults, lambda _, cells: cells), SAMPLE_BYTES), None)

    def batches(self, places: Sequence[int], faults: Faults, rescue: Rescue | None) -> Iterator[pl.DataFrame]:
        """One row for each of the text's, which is empty if that was blank or skipped."""
        return self._parsed(places, _Mender(self.header, faults, rescue), BATCH_BYTES)

    def _parsed(self, places: Sequence[int], mender: _Mender, size: int) -> Iterator[pl.DataFrame]:
        row, above, unfinished = self.header.rows + 1, self.header.lines, b""
        with self.stream() as file:
            # The empty block after the last one settles a row that is still unfinished.
            for block in chain(self.decoder.blocks(file, size), [b""]):
                *skipped, text = block.split(b"\n", above)
                above, text = above - len(skipped), unfinished + text
                text, unfinished = with_own_quotes_escaped(text) if self.keeps_needless_quotes else text, b""
                batch = self._arrow(text, places) if has_plain_quotes(text, self.header.separator) else None
                if batch is None and text:
                    text, unfinished = mender.mended(text, row, final=not block)
                    batch = self._arrow(text, places, mended=True)
                if batch is not None:
                    row += len(batch)
                    yield batch

    def _arrow(self, text: bytes, places: Sequence[int], mended: bool = False) -> pl.DataFrame | None:
        """None if a row has too many cells or too few. Polars would pad a short row, and might pass a long one."""
        names = list(map(str, range(len(self.header.names))))
        if not text:
            return None
        try:
            table = pyarrow.csv.read_csv(
                pa.BufferReader(text),
                pyarrow.csv.ReadOptions(use_threads=False, block_size=len(text) + 1, column_names=names),
                pyarrow.csv.ParseOptions(
                    delimiter=self.header.separator, newlines_in_values=mended, ignore_empty_lines=False
                ),
                pyarrow.csv.ConvertOptions(
                    check_utf8=False,
                    column_types=dict.fromkeys(names, pa.string()),
                    include_columns=list(map(str, places)),
                ),
            )
        except pa.ArrowInvalid:
            if mended:
                raise
            return None
        return pl.DataFrame(table)


@dataclass(frozen=True)
class _Mender:
    header: Header
    faults: Faults
    rescue: Rescue | None

    def mended(self, text: bytes, first_row: int, final: bool) -> tuple[bytes, bytes]:
        """The text in standard form, row for row; and its last lines, if they begin a row that goes on."""
        lines = text.decode().split("\n")[:-1]
        plain = pl.Series(lines).str.contains(plain_row(self.header.separator, len(self.header.names)))
        rows, done, end = list[str](), 0, len(lines)
        for start in (~plain).arg_true():
            if start < done:
                continue
            stop = self._end_of_row(lines, start)
            if stop is None and not final:
                end = start
                break
            rows += lines[done:start]
            cells, done = self._cells(lines, start, stop or start + 1, first_row + len(rows))
            rows.append(self.header.separator.join('"' + cell.replace('"', '""') + '"' for cell in cells))
        return _joined(rows + lines[done:end]), _joined(lines[end:])

    def _end_of_row(self, lines: list[str], start: int) -> int | None:
        """The line after the row if its quotes hold line breaks. None if it runs past the last line."""
        still_open = quoting(self.header.separator).open
        for last in range(start, min(len(lines), start + MOST_LINES_IN_A_ROW)):
            if (last == start or '"' in lines[last]) and not still_open.match("\n".join(lines[start : last + 1])):
                return last + 1
        return None if len(lines) - start < MOST_LINES_IN_A_ROW else start + 1

    def _cells(self, lines: list[str], start: int, stop: int, row: int) -> tuple[list[str], int]:
        """The row's cells, or none if it is blank or skipped; and the line after it."""
        width, styles, line = len(self.header.names), quoting(self.header.separator), lines[start]
        whole = styles.standard.split("\n".join(lines[start:stop]))
        if whole and len(whole) == width and not self._swallows_rows(lines[start:stop]):
            return whole, stop
        if not line.strip(f'{SEPARATORS} "`') or ROW_COUNT.fullmatch(line):
            return [], start + 1
        cells = styles.standard.split(line)
        if cells and len(cells) < width and not any(self.header.names[len(cells) :]):
            return self._padded(cells), start + 1
        found = next((reading for reading in styles.readings(line) if reading and len(reading) == width), None)
        if not found and self.rescue:
            found = self.rescue(line, cells if cells and len(cells) < width else None)
        if found:
            self.faults.mended += 1
            return self._padded(found), start + 1
        if cells:
            remedy = (
                f"Remove the row if it is no data, and put quotes around a cell that holds {self.header.separator!r}"
            )
            self.faults.add(row, line, f"{counted(len(cells), 'cell')} under a header of {width}", remedy)
        else:
            remedy = "Close it, and write a quote within a cell twice"
            self.faults.add(row, line, "a quote is never closed, or stands where a cell cannot end", remedy)
        return [], start + 1

    def _padded(self, cells: list[str]) -> list[str]:
        return cells + [""] * (len(self.header.names) - len(cells))

    def _swallows_rows(self, lines: list[str]) -> bool:
        """Whether the lines are rows of their own, which an open quote and a later one, as in 12", made into one."""
        rows = [line.split(self.header.separator) for line in lines]
        starts = {re.sub(r"\d+", "0", cells[0]) for cells in rows}
        full = all(len(cells) == len(self.header.names) for cells in rows)
        return len(rows) > 1 and full and (len(starts) == 1 or len(rows) > 3)


def _joined(lines: list[str]) -> bytes:
    return "\n".join([*lines, ""]).encode()

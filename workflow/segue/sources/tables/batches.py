"""A playlist table's rows in batches: one row an entry, with its numbers and dates read."""

import csv
import re
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property

import polars as pl

from segue.sources.keys import NOT_TRACKS, link_pattern
from segue.sources.tables.cells import NO_VALUE_SPELLINGS, present, whole_numbers
from segue.sources.tables.columns import DATES
from segue.sources.tables.dates import Dates
from segue.sources.tables.faults import Faults
from segue.sources.tables.layout import TableLayout
from segue.sources.tables.lists import first_items
from segue.sources.tables.settings import setting
from segue.sources.tables.unpacking import ABOUT_ENTRIES, unpacked

WHOLE_LINK = re.compile(f"{link_pattern('track')}|^spotify:(?:{'|'.join(NOT_TRACKS)}):")
TOTAL = re.compile("(?i)(?:grand )?(?:totals?|sum):?")
CREDITS = ("artist", "artist_name", "album", "album_name")
# Unix time and MySQL have their own words for no date.
NO_DATE = [*NO_VALUE_SPELLINGS, "0", "0000-00-00", "0000-00-00 00:00:00"]
LARGEST_POSITION = 2**31 - 1


@dataclass(frozen=True)
class Batches:
    layout: TableLayout
    faults: Faults

    def __iter__(self) -> Iterator[pl.DataFrame]:
        for rows in self._entries(self.faults):
            rows = self._without_totals(rows)
            rows = rows.with_columns(present(pl.col(column)) for column in self._id_columns(rows))
            for column in ("position", "followers"):
                rows = self._with_numbers(rows, column) if column in rows else rows
            for column in DATES:
                rows = self._with_dates(rows, column) if column in rows else rows
            if self.layout.has("playlist") or not self.layout.partial:
                key = "playlist" if self.layout.has("playlist") else "title"
                rows = self._sound(rows, pl.col(key).is_null(), key, "is empty: every row needs one")
                rows = rows.drop_nulls(key)
            if len(rows):
                yield rows

    def _entries(self, faults: Faults) -> Iterator[pl.DataFrame]:
        layout = self.layout
        typed = [*DATES, *(CREDITS if layout.separators is None else ABOUT_ENTRIES)]
        for rows in layout.table.batches(layout.places, faults, typed, self._rescue):
            if layout.separators is not None:
                rows = unpacked(rows, layout.separators, faults)
            yield rows.with_columns(first_items(rows[column]) for column in CREDITS if column in rows)

    def _without_totals(self, rows: pl.DataFrame) -> pl.DataFrame:
        """A spreadsheet's last row may add up its columns. It counts as a row without a track."""
        if self.layout.by_title or not len(rows) or not TOTAL.fullmatch(rows["playlist"][-1] or ""):
            return rows
        blank = rows.clear(1).with_columns(rows["row", "playlist"][-1:])
        return pl.concat([rows[:-1], blank])

    def _id_columns(self, rows: pl.DataFrame) -> set[str]:
        """Those that cannot hold names."""
        columns = {"track", "artist", "album"} | (set() if self.layout.playlist_may_be_titles else {"playlist"})
        return columns.intersection(rows.columns)

    def _sound(self, rows: pl.DataFrame, wrong: pl.Expr, column: str, fault: str, remedy: str = "") -> pl.DataFrame:
        """A row without a track, such as a table's footer, is no fault."""
        tracks = [pl.col(name).is_not_null() for name in ("track", "track_name") if name in rows]
        return self.faults.sound(rows, wrong & pl.any_horizontal(tracks or [pl.lit(True)]), column, fault, remedy)

    def _with_numbers(self, rows: pl.DataFrame, column: str) -> pl.DataFrame:
        text = rows[column] if column == "position" else rows.select(present(pl.col(column))).to_series()
        rows = rows.with_columns(text, number=whole_numbers(text, grouped=column == "followers"))
        remedy = f"To leave the column unread, set {setting(f'columns.{column}', 'none')}"
        wrong = pl.col("number").is_null() & pl.col(column).is_not_null()
        if column == "position":
            rows = self._sound(rows, pl.col(column).is_null(), column, "is empty", remedy)
            wrong |= (pl.col("number").abs() > LARGEST_POSITION).fill_null(False)
        rows = self._sound(rows, wrong, column, "is not a plain whole number", remedy)
        return rows.drop(column).rename({"number": column})

    def _with_dates(self, rows: pl.DataFrame, column: str) -> pl.DataFrame:
        if rows[column].dtype == pl.String:
            rows = rows.with_columns(pl.when(~pl.col(column).is_in(NO_DATE)).then(column))
        rows = rows.with_columns(date=self._dates[column].read(rows[column]))
        remedy = f"Set {setting('date_format', 'FORMAT')}, or {setting(f'columns.{column}', 'none')}"
        rows = self._sound(
            rows, pl.col("date").is_null() & pl.col(column).is_not_null(), column, "is not a date", remedy
        )
        return rows.drop(column).rename({"date": column})

    @cached_property
    def _dates(self) -> dict[str, Dates]:
        label, date_format = self.faults.label, self.layout.settings.date_format

        def reader(column: str) -> Dates:
            return Dates(
                label, column, date_format, lambda: (rows[column] for rows in self._entries(Faults(label, skip=True)))
            )

        return {column: reader(column) for column in DATES}

    def _rescue(self, line: str, short: list[str] | None) -> list[str] | None:
        """A whole link in its place shows that the cells up to it are in theirs. Apple Music leaves off empty cells."""
        layout, separator = self.layout, self.layout.table.header.separator
        places = layout.places
        order = ["playlist" if layout.has("playlist") else "title", "user", "position", "track"]
        needed = max((places[column] for column in order if column in places), default=0)
        cells = short or next(csv.reader([line[: csv.field_size_limit()]], delimiter=separator))
        linked = places.get("track", len(cells)) < len(cells) and WHOLE_LINK.search(cells[places["track"]])
        if not short:
            return cells[: needed + 1] if linked and needed == places["track"] else None
        if not layout.has("track"):
            needed = max(needed, places.get("track_name", 0), places.get("artist_name", 0))
        if linked or layout.partial:
            return short if needed < len(short) else None
        return short if separator == "\t" and max(places.values()) < len(short) else None

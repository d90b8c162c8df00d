"""Which column of a playlist table is what, and the first rows seen that way."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cached_property

import polars as pl

from segue.sources.tables import columns as usual
from segue.sources.tables.faults import Faults
from segue.sources.tables.header import column_key, either
from segue.sources.tables.settings import ReadSettings, setting
from segue.sources.tables.table import Table
from segue.sources.tables.unpacking import unpacked


@dataclass
class TableLayout:
    """`places` has each column's place, and `named` the columns that the settings name.

    `separators` is None unless a row holds a list of tracks. `by_title` says that playlists have no ids, and
    `by_row` that each row is then a playlist of its own.
    A `partial` table holds playlists to be continued, and may lack either playlists or tracks.
    """

    table: Table
    settings: ReadSettings
    partial: bool
    places: dict[str, int] = field(default_factory=dict)
    named: set[str] = field(default_factory=set)
    separators: str | None = None
    by_title: bool = False
    by_row: bool = False
    passed_over: set[int] = field(default_factory=set)

    @property
    def playlist_may_be_titles(self) -> bool:
        return self.is_headed("playlist", ["playlist"]) or ("playlist" in self.named and self.has("playlist"))

    @property
    def witness(self) -> str | None:
        """The column that shows whether a track's id always stands for one song."""
        return next(filter(self.has, ("track_name", "artist_name", "artist")), None) if self.has("track") else None

    def header_of(self, column: str) -> str:
        return self.table.header.names[self.places[column]]

    def has(self, *columns: str) -> bool:
        """Whether any of them is there."""
        return not self.places.keys().isdisjoint(columns)

    def is_headed(self, column: str, headers: Sequence[str]) -> bool:
        """Whether the column was guessed from one of these headers."""
        guessed = column in self.places and column not in self.named
        return guessed and column_key(self.header_of(column)) in map(column_key, headers)

    def is_open(self, column: str) -> bool:
        """Whether the column is still to be guessed."""
        return column not in self.places and column not in self.named

    def free(self, headers: Sequence[str] | None = None) -> list[int]:
        """The places that no column has; with `headers`, only theirs, and in their order."""
        keys, taken = self.table.header.keys, {*self.places.values(), *self.passed_over}
        free = [place for place in range(len(keys)) if place not in taken]
        if headers is None:
            return free
        return [place for wanted in map(column_key, headers) for place in free if keys[place] == wanted]

    def offer(self, column: str, places: Sequence[int]) -> None:
        """An open column takes the first of these places."""
        if places and self.is_open(column):
            self.places[column] = places[0]

    def pass_over(self, column: str) -> None:
        self.passed_over.add(self.places.pop(column))

    def require(self, column: str, stand_in: str) -> None:
        if not self.has(column, stand_in):
            headers, remedy = either(usual.COLUMNS[column][:4]), setting(f"columns.{column}", "HEADER")
            raise self.table.header.lacks(f"a {column} column: head one {headers}, or set {remedy}")

    @cached_property
    def sample(self) -> list[pl.Series]:
        """The first cells in each place."""
        return self.table.sample()

    def texts(self, place: int) -> pl.Series:
        cells = self.sample[place]
        return cells.drop_nulls() if cells.dtype == pl.String else pl.Series(dtype=pl.String)

    def sampled_entries(self, **more: int) -> pl.DataFrame:
        """One row an entry. `list` differs from playlist to playlist, and `recording` from track to track."""
        rows = pl.DataFrame({column: self.sample[place] for column, place in (self.places | more).items()})
        rows = rows.with_row_index("row").with_columns(list=_mark(rows, "user", "playlist", "title"))
        if self.separators is not None:
            rows = unpacked(rows, self.separators, Faults(self.table.header.label, skip=True))
        rows = rows.with_columns(recording=_mark(rows, "track", "track_name", "artist_name"))
        return rows.select(name for name, dtype in rows.schema.items() if not dtype.is_nested())


def _mark(rows: pl.DataFrame, *columns: str) -> pl.Expr:
    there = [column for column in columns if column in rows and not rows[column].dtype.is_nested()]
    return pl.struct(there).hash() if there else pl.lit(0)

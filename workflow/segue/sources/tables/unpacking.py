"""From one row a playlist, with a list of tracks, to one row an entry."""

import polars as pl

from segue.errors import InputError
from segue.sources.tables.cells import as_text
from segue.sources.tables.columns import ABOUT_TRACKS, COLUMNS, EITHER_NAME
from segue.sources.tables.faults import Faults
from segue.sources.tables.header import Header
from segue.sources.tables.lists import BRACKETED, QUOTED, first_items, items, unwrapped

ABOUT_ENTRIES = ("track", *ABOUT_TRACKS, "position", "added_at")
# NumPy leaves out the middle of a long list, and a spreadsheet the end of a long cell.
CUT_SHORT = r"""(?s)^\[\s*['"{0-9](?:.*\.\.\.|.*[^\]]$)"""
# Within a track's own record, `id` and `name` can only be the track's.
RECORD_FIELDS = {column: COLUMNS[column] for column in ABOUT_ENTRIES} | {
    "track": (*COLUMNS["track"], "id"),
    "track_name": (*COLUMNS["track_name"], *EITHER_NAME),
}


def unpacked(rows: pl.DataFrame, separators: str, faults: Faults) -> pl.DataFrame:
    """Lists beside the tracks' list, such as one of artists, are unpacked in step with it."""
    main = "track" if "track" in rows else "track_name"
    rows = _with_lists(rows, main, separators, faults)
    length, beside = pl.col(main).list.len().fill_null(0), []
    for column in [column for column in ABOUT_ENTRIES if column != main and column in rows]:
        if (lists := _lists_beside(rows[column], separators)) is not None:
            uneven = (pl.col(column).list.len().replace(0, None) != length).fill_null(False)
            rows = faults.sound(
                rows.with_columns(lists), uneven, column, "has more or fewer items than there are tracks"
            )
            blanks = pl.lit(None, lists.explode().dtype).repeat_by(length)
            rows = rows.with_columns(pl.when(pl.col(column).list.len() > 0).then(column).otherwise(blanks))
            beside.append(column)
        elif column == "position":
            rows = rows.drop(column)
        elif column != "added_at":
            # A single value beside several tracks is the playlist's, such as its total duration.
            rows = rows.with_columns(pl.when(length == 1).then(column))
    # A playlist without tracks keeps one row.
    filled = (pl.when(length > 0).then(column) for column in (main, *beside))
    rows = rows.with_columns(filled).explode(main, *beside, keep_nulls=True)
    if rows[main].dtype == pl.Struct:
        rows = rows.drop(main).with_columns(_fields(rows[main], faults.label))
    texts = [cells for cells in rows if cells.name in ABOUT_ENTRIES and cells.dtype not in (pl.Date, pl.Datetime)]
    return rows.with_columns(first_items(cells) if cells.dtype.is_nested() else as_text(cells) for cells in texts)


def _with_lists(rows: pl.DataFrame, column: str, separators: str, faults: Faults) -> pl.DataFrame:
    if rows[column].dtype == pl.String:
        outline = unwrapped(pl.col(column)).str.replace_all(QUOTED, "0")
        rows = faults.sound(
            rows, outline.str.contains(CUT_SHORT).fill_null(False), column, "is a list that was cut short"
        )
    lists = items(rows[column], separators)
    unread = rows[column].is_not_null() & lists.is_null()
    return faults.sound(rows, unread, column, "is not a whole list").with_columns(lists.filter(~unread))


def _lists_beside(cells: pl.Series, separators: str) -> pl.Series | None:
    """None if the cells hold single values. A comma or a space is too common in a name or a date to part a list."""
    if cells.dtype.is_nested() or (cells.dtype == pl.String and cells.str.contains(BRACKETED).all()):
        return items(cells)
    if cells.dtype == pl.String and separators in ("|", ";") and cells.name != "position":
        return items(cells, separators) if cells.str.contains(separators, literal=True).any() else None
    return None


def _fields(records: pl.Series, label: str) -> list[pl.Series]:
    fields = records.struct.unnest()
    # Spotify's API puts a track's record within the entry's.
    if fields.schema.get("track") == pl.Struct:
        fields = fields.drop("track").with_columns(fields["track"].struct.unnest().drop("track", strict=False))
    places = Header(label, tuple(fields.columns)).find(RECORD_FIELDS)
    if not places.keys() & {"track", "track_name"}:
        raise InputError(f"{label}: the listed tracks need an id or a name; they have {', '.join(fields.columns)}")
    return [fields.to_series(place).alias(column) for column, place in places.items()]

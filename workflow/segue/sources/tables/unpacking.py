"""From one row a playlist, with a list of tracks, to one row an entry."""

import polars as pl

from segue.errors import InputError
from segue.sources.tables.cells import as_text
from segue.sources.tables.columns import ABOUT_TRACKS, COLUMNS, EITHER_NAME
from segue.sources.tables.faults import Faults
from segue.sources.tables.header import Header
from segue.sources.tables.lists import BRACKETED, QUOTED, first_items, items

ABOUT_ENTRIES = ("track", *ABOUT_TRACKS, "position", "added_at")
# NumPy leaves out the middle of a long list, and a spreadsheet the end of a long cell.
CUT_SHORT = r"\.\.\.|[^\]]$"
# Within a track's own record, `id` and `name` can only be the track's.
RECORD_FIELDS = {column: COLUMNS[column] for column in ABOUT_ENTRIES} | {
    "track": (*COLUMNS["track"], "id"),
    "track_name": (*COLUMNS["track_name"], *EITHER_NAME),
}


def unpacked(rows: pl.DataFrame, separators: str, faults: Faults) -> pl.DataFrame:
    """Lists beside the tracks' list, such as one of artists, are unpacked in step with it."""
    main = "track" if "track" in rows else "track_name"
    if rows[main].dtype == pl.String:
        cut = pl.col(main).str.contains(r"(?s)^\[\s*['\"{0-9]") & pl.col(main).str.replace_all(
            QUOTED, "0"
        ).str.contains(CUT_SHORT)
        rows = faults.sound(rows, cut.fill_null(False), main, "is a list that was cut short")
    lists = items(rows[main], separators)
    unread = rows[main].is_not_null() & lists.is_null()
    rows = faults.sound(rows, unread, main, "is not a whole list").with_columns(lists.filter(~unread))
    length, beside = pl.col(main).list.len().fill_null(0), []
    for column in (column for column in ABOUT_ENTRIES if column != main and column in rows):
        cells = rows[column]
        # A comma or a space is too common within a single name or date.
        marks = separators if separators in ("|", ";") and column != "position" else ""
        listed = cells.dtype.is_nested() or (
            cells.dtype == pl.String and (marks or cells.str.contains(BRACKETED).all())
        )
        if column == "added_at" and not (listed and (items(cells, marks).list.len() > 1).any()):
            rows = rows.with_columns(first_items(cells) if cells.dtype in (pl.String, pl.List) else cells)
        elif listed and (not marks or (items(cells, marks).list.len() > 1).any()):
            rows = rows.with_columns(items(cells, marks))
            uneven = pl.col(column).list.len().replace(0, None) != length
            rows = faults.sound(rows, uneven.fill_null(False), column, "has more or fewer items than there are tracks")
            blanks = pl.lit(None, rows[column].explode().dtype).repeat_by(length)
            rows = rows.with_columns(pl.when(pl.col(column).list.len() > 0).then(column).otherwise(blanks))
            beside.append(column)
        elif column == "position":
            rows = rows.drop(column)
        else:
            # A single value beside several tracks is the playlist's, such as its total duration.
            rows = rows.with_columns(pl.when(length == 1).then(column))
    # A playlist without tracks keeps one row.
    filled = (pl.when(length > 0).then(column) for column in (main, *beside))
    rows = rows.with_columns(filled).explode(main, *beside, keep_nulls=True)
    if isinstance(rows[main].dtype, pl.Struct):
        rows = rows.drop(main).with_columns(_fields(rows[main], faults.label))
    texts = (column for column in ABOUT_ENTRIES if column in rows and rows[column].dtype not in (pl.Date, pl.Datetime))
    return rows.with_columns(first_items(rows[c]) if rows[c].dtype.is_nested() else as_text(rows[c]) for c in texts)


def _fields(records: pl.Series, label: str) -> list[pl.Series]:
    fields = records.struct.unnest()
    places = Header(label, tuple(fields.columns)).find(RECORD_FIELDS)
    if not places.keys() & {"track", "track_name"}:
        raise InputError(f"{label}: the listed tracks need an id or a name; they have {', '.join(fields.columns)}")
    return [fields.to_series(place).alias(column) for column, place in places.items()]

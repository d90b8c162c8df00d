"""Whether a column of a table's first rows counts each playlist's entries. `list` tells the playlists apart."""

import polars as pl

from segue.sources.tables.cells import whole_numbers
from segue.sources.tables.ordering import LEAST_MEAN_LENGTH


def numbers_rows(rows: pl.DataFrame, column: str) -> bool:
    """Whether the column numbers the rows of each playlist, from 0 or from 1."""
    offsets = pl.col(column).cast(pl.Int32, strict=False) - pl.int_range(pl.len()).over("list")
    return _is_a_first_number(rows.select(offsets).to_series())


def rises_from_each_start(rows: pl.DataFrame) -> bool:
    """Whether `count` only ever rises or starts again, as it also does where two playlists in a row share a title."""
    rows = _counted_entries(rows)
    start = pl.col("list").ne_missing(pl.col("list").shift()) | (pl.col("count").diff() <= 0).fill_null(False)
    rows = rows.with_columns(start=start, run=start.cum_sum())
    starts = rows.filter("start")
    if rows["count"].count() < LEAST_MEAN_LENGTH * len(starts) or not _is_a_first_number(starts["count"].drop_nulls()):
        return False
    if len(starts) > len(rows["list"].rle()):
        return not _are_albums(rows, "run")
    # A position that is no number gets its row refused, which is worth it only where namesakes are at stake.
    return not rows["count"].has_nulls() or len(starts) > rows["list"].n_unique()


def reorders(rows: pl.DataFrame) -> bool:
    """Whether `count` numbers each playlist's rows, but in another order than theirs."""
    rows = _counted_entries(rows)
    in_order = rows.sort("count")
    # The first rows may end within a playlist.
    whole = in_order.remove(pl.col("list") == rows["list"].last()) if rows["list"].n_unique() > 2 else in_order
    return numbers_rows(whole, "count") and not numbers_rows(rows, "count") and not _are_albums(rows, "list")


def _counted_entries(rows: pl.DataFrame) -> pl.DataFrame:
    """Without the rows that have no track, such as one of totals. A count that is no number is null."""
    tracks = [name for name in ("track", "track_name") if name in rows]
    rows = rows.remove(pl.all_horizontal(pl.col(tracks).is_null())) if tracks else rows
    return rows.with_columns(whole_numbers(rows["count"]))


def _is_a_first_number(numbers: pl.Series) -> bool:
    return numbers.unique().to_list() in ([0], [1])


def _are_albums(rows: pl.DataFrame, group: str) -> bool:
    """Whether each group keeps to one album, or else one artist, so that the count may be the album's own."""
    fact = next((name for name in ("album", "album_name", "artist", "artist_name") if name in rows), None)
    return fact is not None and rows.select(group, fact).n_unique() == rows[group].n_unique()

"""The order of a playlist's entries, and what a position that comes twice means."""

from typing import NamedTuple

import numpy as np
import polars as pl

from segue.data.rows import Flags, Ints

NO_NUMBER = np.iinfo(np.int64).min
# A playlist's first tracks may have been filtered out, so not quite every one starts at the lowest position.
LEAST_SHARE_OF_STARTS = 0.9
LEAST_MEAN_LENGTH = 1.25


class Repeats(NamedTuple):
    """Entries by their index.

    `copies` say again what another row said. `restarted` belong to the later playlists of a title, which `runs`
    numbers from 0. `unexplained` share their position with another track.
    """

    copies: Ints
    restarted: Ints
    runs: Ints
    unexplained: Ints


def sort_keys(playlists: Ints, within: Ints | None) -> Ints:
    """One number for each entry's playlist and its place in it, which sorts several times faster than two."""
    if within is None or not len(playlists):
        return playlists
    room = 63 - int(playlists.max()).bit_length()
    keys = within.astype(np.int64)
    keys -= keys.min()
    # Only with millions of playlists over decades do dates lose their last milliseconds.
    keys >>= max(0, int(keys.max()).bit_length() - room)
    keys |= playlists.astype(np.int64) << room
    return keys


def order_of(keys: Ints) -> Ints | slice:
    return np.argsort(keys, kind="stable") if (keys[1:] < keys[:-1]).any() else slice(None)


def dates_to_sort_by(playlists: Ints, dates: Ints) -> Ints:
    """A playlist with an undated entry keeps the order of its rows."""
    undated = np.zeros(playlists.max() + 1, np.bool_)
    undated[playlists[dates == NO_NUMBER]] = True
    return np.where(undated[playlists], dates.max(), dates) if undated.any() else dates


def repeats(playlists: Ints, positions: Ints, tracks: Ints, placed: Flags, by_title: bool) -> Repeats | None:
    """None if no playlist has a position twice among the entries that are `placed`."""
    keys = sort_keys(playlists[placed], positions[placed])
    order = order_of(keys)
    keys = keys[order]
    if not (twice := keys[1:] == keys[:-1]).any():
        return None
    del keys
    concerned = np.flatnonzero(placed & np.isin(playlists, np.unique(playlists[placed][order][1:][twice])))
    columns = {"playlist": playlists, "position": positions, "track": tracks}
    rows = pl.DataFrame({name: values[concerned] for name, values in columns.items()}).with_columns(index=concerned)
    nothing, position = concerned[:0], pl.col("position")
    if by_title:
        adjacent = pl.lit(pl.Series(np.cumsum(placed, dtype=np.int32)[concerned])).diff().eq(1) & (
            pl.col("playlist").diff() == 0
        )
        copy = (adjacent & (position.diff() == 0) & (pl.col("track").diff() == 0)).fill_null(False)
        marked = rows.with_columns(copy=copy, start=~(adjacent & (position.diff() > 0)).fill_null(False) & ~copy)
        starts = marked.filter("start")
        from_lowest = (starts["position"] == positions[placed].min()).sum() >= LEAST_SHARE_OF_STARTS * len(starts)
        if from_lowest and len(rows) >= LEAST_MEAN_LENGTH * len(starts):
            later = marked.filter(pl.col("start").cum_sum().over("playlist") > 1)
            runs = later["start"].cum_sum().to_numpy().astype(np.int32) - 1
            return Repeats(marked.filter("copy")["index"].to_numpy(), later["index"].to_numpy(), runs, nothing)
    first = pl.struct("playlist", "position", "track").is_first_distinct()
    unexplained = rows.filter(first).remove(pl.struct("playlist", "position").is_first_distinct())
    return Repeats(rows.remove(first)["index"].to_numpy(), nothing, nothing, unexplained["index"].to_numpy())

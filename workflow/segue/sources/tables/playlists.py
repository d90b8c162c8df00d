"""A table of playlists, from a file, a folder or a frame, as the part that a corpus or queries are made of."""

import logging
from dataclasses import replace
from typing import Any

import numpy as np
import polars as pl

from segue.data.ids import IdTypes, type_name
from segue.data.parts import Part
from segue.data.rows import Ints, Rows
from segue.errors import InputError
from segue.sources.keys import NOT_TRACKS, bare_id, is_spotify_id
from segue.sources.tables.entries import Entries, read_entries
from segue.sources.tables.guessing import guess_layout, known_headers
from segue.sources.tables.identities import named_ids
from segue.sources.tables.layout import TableLayout
from segue.sources.tables.ordering import NO_NUMBER
from segue.sources.tables.settings import DEFAULTS, ReadSettings
from segue.sources.tables.table import Table, explained

log = logging.getLogger(__name__)

# The rest are logged at the level INFO, which a job writes to its log file.
MOST_ROWS_SHOWN = 10


def read_playlists(source: Any, settings: ReadSettings = DEFAULTS, partial: bool = False) -> Part:
    """`source` is a path, or a polars or pandas frame. How it was read is logged as a warning, so that it is seen.

    A `partial` table holds playlists to continue. It may have playlists with only a title, and rows with names in
    place of an id; without a playlist column it is one playlist.
    """
    layout = layout_of(source, settings, partial)
    with explained(layout.table.header.label):
        entries = read_entries(layout)
        part = _part(entries)
    log.warning("%s", entries.summary(len(part.playlists), len(part.sequences.ids), len(part.tracks)))
    for note in entries.notes:
        log.warning("%s: %s", entries.faults.label, note)
    _list_skipped(entries)
    return part


def layout_of(source: Any, settings: ReadSettings = DEFAULTS, partial: bool = False) -> TableLayout:
    """Which column is what, from the table's first rows alone."""
    table = Table.open(source, known_headers(settings), settings)
    with explained(table.header.label):
        layout = guess_layout(table, settings, partial)
    if not partial:
        layout.require("playlist", "title")
    if not (partial and layout.has("title")):
        layout.require("track", "track_name")
    return layout


def _part(entries: Entries) -> Part:
    layout, columns = entries.layout, entries.columns
    tracks = entries.tracks
    named_only = not tracks["track"].count()
    ids = pl.coalesce("track", named_ids(tracks)) if layout.partial or named_only else pl.col("track")
    tracks = _only_tracks(entries, tracks.with_columns(track=ids))
    if not len(tracks) and not layout.partial:
        raise InputError(f"{entries.faults.label} has no row with a track")

    uris = tracks.with_columns(_uris(tracks[kind], kind).alias(f"{kind}_uri") for kind in ("track", "artist", "album"))
    uris = uris.with_columns(own_id=pl.when(pl.col("track") != pl.col("track_uri")).then("track")).sort("row")
    lengths = np.bincount(columns["playlist"], minlength=len(entries.playlists))
    headers, added_at = _dated(entries, lengths)
    if not layout.partial:
        headers, lengths = headers.filter(lengths > 0), lengths[lengths > 0]
    headers = headers.with_columns(file=pl.lit(entries.faults.label), synthetic=False)
    # As one list of every spelling, the part says which track each spelling is.
    part = Part.of(headers, uris, np.array([len(uris)]), uris["track_uri"])
    merged = np.zeros(len(entries.tracks), np.int32)
    merged[uris["spelling"].to_numpy()] = part.sequences.ids
    sequences = Rows.of(lengths, merged[columns.pop("track")], len(part.tracks))
    return replace(part, sequences=sequences, added_at=added_at, id_types=_id_types(layout))


def _only_tracks(entries: Entries, tracks: pl.DataFrame) -> pl.DataFrame:
    """Drops the entries that are something else, and returns the other spellings with their numbers."""
    others = {"no track": tracks["track"].is_null()}
    others |= {reason: tracks["track"].str.starts_with(f"spotify:{kind}:") for kind, reason in NOT_TRACKS.items()}
    wanted = ~pl.DataFrame(others).select(pl.any_horizontal(pl.all()).fill_null(False)).to_series().to_numpy()
    if not wanted.all():
        counts = pl.Series(np.bincount(entries.columns["track"], minlength=len(tracks)))
        entries.left_out.update({reason: int(counts.filter(flags).sum()) for reason, flags in others.items()})
        entries.keep(wanted[entries.columns["track"]])
    return tracks.with_row_index("spelling").filter(wanted)


def _dated(entries: Entries, lengths: Ints) -> tuple[pl.DataFrame, pl.Series | None]:
    """The playlists and the entries' dates, in seconds. Unless told, a playlist was last edited by its newest entry."""
    headers = entries.playlists.with_columns(pl.col("modified_at").cast(pl.Int64) // 1000)
    if "added_at" not in entries.columns:
        return headers, None
    dates = entries.columns.pop("added_at")
    newest = np.full(len(headers), NO_NUMBER)
    newest[lengths > 0] = np.maximum.reduceat(dates, (np.cumsum(lengths) - lengths)[lengths > 0]) if len(dates) else ()
    edited, added_at = (pl.Series("added_at", each).replace(NO_NUMBER, None) // 1000 for each in (newest, dates))
    return headers.with_columns(pl.col("modified_at").fill_null(edited)), added_at


def _id_types(layout: TableLayout) -> IdTypes:
    """An id that is made of names is text."""

    def of(column: str, stand_in: str) -> str | None:
        if column not in layout.places:
            return str(pl.String) if layout.has(stand_in) else None
        dtype = layout.table.source.dtype(layout.places[column])
        listed_in_text = column == "track" and layout.separators is not None and dtype == pl.String
        return None if dtype is None or listed_in_text else type_name(dtype)

    return IdTypes(of("playlist", "title"), of("track", "track_name"))


def _uris(ids: pl.Series, kind: str) -> pl.Series:
    """Spotify's links as URIs; its bare ids too, unless others beside them show that they are not Spotify's."""
    given = pl.col(ids.name)
    bare = bare_id(given, kind)
    spotifys = (bare != given) | is_spotify_id(bare).all()
    return ids.to_frame().select(pl.when(spotifys).then(f"spotify:{kind}:" + bare).otherwise(given)).to_series()


def _list_skipped(entries: Entries) -> None:
    skipped, label = sorted(entries.faults.skipped), entries.faults.label
    for place, (row, text, fault) in enumerate(skipped):
        level = logging.WARNING if place < MOST_ROWS_SHOWN else logging.INFO
        log.log(level, "%s, row %d is skipped (%s): %r", label, row, fault, text)
    if (more := len(skipped) - MOST_ROWS_SHOWN) > 0:
        log.warning("%s: the log lists the other %s skipped rows, at the level INFO", label, f"{more:,}")

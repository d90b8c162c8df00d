"""Exports that are tables, through the reader of all playlist tables."""

from collections.abc import Iterator

import numpy as np
import polars as pl

from segue.sources.exports.entries import DASH, MOST_LINES, TRACK_LINK, Entry, Playlist, entry
from segue.sources.keys import SPOTIFY_ID
from segue.sources.tables.entries import Entries, read_entries
from segue.sources.tables.guessing import guess_layout, known_headers
from segue.sources.tables.header import column_key, known_keys
from segue.sources.tables.layout import TableLayout
from segue.sources.tables.settings import ReadSettings, setting
from segue.sources.tables.table import Table


def headed_layout(table: Table, settings: ReadSettings, text: str) -> TableLayout | None:
    """The layout if the text has a header, and None if it may be pasted lines under a heading."""
    header = table.header
    # A dash marks "artist - title", but TuneMyMusic has one in its header "Spotify - id".
    dashed = DASH.search(header.names[0].lower().removesuffix(" - id"))
    if dashed or TRACK_LINK.search("".join(text.split("\n", header.lines)[:-1])):
        return None
    layout = _layout(table, settings)
    if len(header.names) == 1:
        is_headed = layout.has("track") and not layout.is_headed("track", ["tracks", "songs", "tracklist"])
    elif (known_keys(known_headers(settings)) | {"id"}).isdisjoint(header.keys):
        is_headed = layout.has("track") and (len(header.names) > 2 or any(map(_speaks_of_links, header.keys)))
    else:
        is_headed = layout.has("track", "track_name", "artist_name", "title", "playlist")
    return layout if is_headed else None


def table_playlists(
    table: Table, settings: ReadSettings, layout: TableLayout | None = None
) -> tuple[list[Playlist], list[str]]:
    """The playlists, and the remarks on how they were read."""
    layout = layout or _layout(table, settings)
    named = layout.has("track_name") and (layout.has("artist_name") or layout.separators is not None)
    # Any list may have an `id` or an `item`, so those need something of a playlist beside them.
    generic = layout.has("track") and column_key(layout.header_of("track")) in ("id", "item", "items")
    alone = generic and len(layout.places) == 1 < len(table.header.names) and not settings.columns.track
    linked = layout.has("track") and layout.texts(layout.places["track"]).str.contains(SPOTIFY_ID).any()
    if not (layout.has("track") or named) or (alone and not linked):
        remedy = f"for other headers set {setting('columns.track', 'HEADER')}, or columns.track_name and artist_name"
        raise table.header.lacks(f"a column of track URIs or ids, or one each of artists and titles; {remedy}")
    entries = read_entries(layout, MOST_LINES)
    starts = np.searchsorted(entries.columns["playlist"], np.arange(len(entries.playlists) + 1))
    has_ids = layout.has("playlist", "user")
    playlists = [
        Playlist(title, _entries(entries, slice(starts[row], starts[row + 1])), pid if has_ids else None)
        for row, (pid, title) in enumerate(entries.playlists.select("pid", "title").iter_rows())
    ]
    count = int(entries.are_tracks[entries.columns["track"]].sum())
    entries.left_out["no track"] = len(entries.columns["track"]) - count
    return playlists, [entries.summary(len(playlists), count, int(entries.are_tracks.sum())), *entries.notes]


def _layout(table: Table, settings: ReadSettings) -> TableLayout:
    """Beside names, a plain `id` is as likely a row's number. Without them, it can only be the track's."""
    layout = guess_layout(table, settings, partial=True)
    if (
        layout.is_open("track")
        and "id" in table.header.keys
        and not (layout.has("track_name") and layout.has("artist_name"))
    ):
        columns = settings.columns.model_copy(update={"track": "id"})
        return guess_layout(table, settings.model_copy(update={"columns": columns}), partial=True)
    return layout


def _speaks_of_links(key: str) -> bool:
    return any(word in key for word in ("uri", "url", "link", "spotify"))


def _entries(entries: Entries, span: slice) -> Iterator[Entry]:
    """A malformed row may belong to any playlist, so each lists them all."""
    artists = pl.concat_str("artist_name", "second_artist", separator="; ", ignore_nulls=True)
    facts = entries.tracks[entries.columns["track"][span]].select("track", artists, "track_name", "album_name")
    rows = entries.columns["row"][span].tolist()
    yield from (entry(row, *known) for row, known in zip(rows, facts.iter_rows(), strict=True))
    yield from entries.faults.skipped

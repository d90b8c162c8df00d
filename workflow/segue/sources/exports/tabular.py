"""Exports that are tables, through the reader of all playlist tables."""

from collections.abc import Iterator

import numpy as np

from segue.sources.exports.entries import DASH, MOST_LINES, TRACK_LINK, Entry, Playlist, entry
from segue.sources.tables.entries import Entries, read_entries
from segue.sources.tables.layout import TableLayout
from segue.sources.tables.settings import ReadSettings, setting
from segue.sources.tables.table import Table


def export_layout(table: Table, settings: ReadSettings, text: str = "") -> TableLayout | None:
    """None if the text is no table with a header, and so may be pasted lines."""
    header = table.header
    # A dash marks "artist - title", but TuneMyMusic has one in its header "Spotify - id".
    dashed = DASH.search(header.names[0].lower().removesuffix(" - id")) if header.names else None
    if text and (TRACK_LINK.search("".join(text.split("\n", header.lines)[:-1])) or dashed):
        return None
    layout = TableLayout.of(table, settings, partial=True)
    if layout.has("track") or (
        layout.has("track_name") and (layout.has("artist_name") or layout.separators is not None)
    ):
        # Links under a heading that happens to hold a comma are still pasted lines.
        known = layout.has_known_header or len(header.names) > 2
        return layout if known or not text else None
    if text and (len(header.names) == 1 or not layout.has("artist_name", "track_name", "title", "playlist")):
        return None
    remedy = setting("columns.track", "HEADER")
    raise header.lacks(
        f"a column of track URIs or ids, or one each of artists and titles; for other headers set {remedy}"
    )


def table_playlists(layout: TableLayout) -> tuple[list[Playlist], list[str]]:
    """The playlists, and the remarks on how they were read."""
    entries = read_entries(layout, MOST_LINES)
    starts = np.searchsorted(entries.columns["playlist"], np.arange(len(entries.playlists) + 1))
    playlists = [
        Playlist(title, _entries(entries, slice(start, stop)), pid if layout.has("playlist", "user") else None)
        for (pid, title), start, stop in zip(
            entries.playlists.select("pid", "title").iter_rows(), starts[:-1], starts[1:], strict=True
        )
    ]
    tracks = entries.tracks.select("track", "track_name").to_numpy()
    held = (tracks != None).any(axis=1)  # noqa: E711
    count = int(held[entries.columns["track"]].sum())
    entries.left_out["no track"] = len(entries.columns["track"]) - count
    return playlists, [entries.summary(len(playlists), count, int(held.sum())), *entries.notes]


def _entries(entries: Entries, span: slice) -> Iterator[Entry]:
    """A malformed row may belong to any playlist, so each lists them all."""
    facts = entries.tracks.select("track", "artist_name", "track_name", "album_name")[entries.columns["track"][span]]
    rows = entries.columns["row"][span].tolist()
    yield from (entry(row, *known) for row, known in zip(rows, facts.iter_rows(), strict=True))
    yield from entries.faults.skipped

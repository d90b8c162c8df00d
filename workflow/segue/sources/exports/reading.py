"""Telling an export's form, and choosing one of its playlists."""

from collections.abc import Iterable
from io import BytesIO
from itertools import islice

from segue.errors import InputError
from segue.sources.exports import json_files
from segue.sources.exports.entries import (
    LARGEST_EXPORT,
    LONGEST_TEXT,
    MOST_LINES,
    MOST_TRACKS,
    TRACK_LINK,
    ChoiceNeededError,
    Entry,
    Export,
    Playlist,
    Wanted,
    as_uri,
)
from segue.sources.exports.m3u import is_m3u, m3u_playlists
from segue.sources.exports.pasted import check_pasted, pasted, unknown_format
from segue.sources.exports.tabular import headed_layout, table_playlists
from segue.sources.exports.xml_files import xml_form, xml_playlists
from segue.sources.tables.decoding import Decoder
from segue.sources.tables.faults import Skipped, counted
from segue.sources.tables.guessing import known_headers
from segue.sources.tables.marks import GZIP_MARK, PARQUET_MARK
from segue.sources.tables.settings import DEFAULTS, ReadSettings
from segue.sources.tables.table import Table, explained, refuse_other_kinds

MOST_CHOICES_SHOWN = 200


def read_export(
    data: bytes | Table, name: str | None = None, playlist: str | None = None, settings: ReadSettings = DEFAULTS
) -> Export:
    """`name` is the file's, for messages. `playlist` picks one from a file that holds several."""
    label = name or "the export"
    with explained(label):
        playlists, remarks = (
            table_playlists(data, settings) if isinstance(data, Table) else _playlists(data, label, settings)
        )
        title, found, _ = _chosen(playlists, playlist, label)
        entries = [each._replace(text=each.text[:LONGEST_TEXT]) for each in _limited(found, label)]
    tracks, skipped = [e for e in entries if isinstance(e, Wanted)], [e for e in entries if isinstance(e, Skipped)]
    return Export(title, tracks, skipped, remarks)


def listed_export(ids: Iterable[str | None]) -> Export:
    """A playlist that a program gave as ids or links. None stands for a track that it could not name."""
    texts = ((given or "").strip()[:LONGEST_TEXT] for given in ids)
    tracks = (Wanted(line, text, as_uri(text) or None) for line, text in enumerate(texts, 1))
    return Export(None, _limited(tracks, "the playlist"), [])


def _playlists(data: bytes, label: str, settings: ReadSettings) -> tuple[list[Playlist], list[str]]:
    """All of the file's playlists, and the remarks on how it was read."""
    if len(data) > LARGEST_EXPORT:
        raise InputError(f"{label} is over the limit of {LARGEST_EXPORT:,} bytes for a playlist")
    if data.startswith(GZIP_MARK):
        raise InputError(f"{label} is an archive: unpack it")
    refuse_other_kinds(data, label)
    decoder, aliases = Decoder(label, settings.encoding), known_headers(settings)
    if data.startswith(PARQUET_MARK):
        return table_playlists(Table.of_bytes(data, decoder, aliases), settings)
    text = b"".join(decoder.blocks(BytesIO(data), LARGEST_EXPORT)).decode()

    def told(form: str, playlists: list[Playlist], notes: Iterable[str] = ()) -> tuple[list[Playlist], list[str]]:
        return playlists, [f"{label} ({form} in {decoder.name}): {counted(len(playlists), 'playlist')}", *notes]

    if json_files.START.match(text):
        return told("JSON", *json_files.json_playlists(text, label))
    if form := xml_form(text):
        return told(form, xml_playlists(text, label))
    if text.count("\n") > MOST_LINES:
        raise InputError(f"{label} is over the limit of {MOST_LINES:,} lines")
    if is_m3u(text):
        return told("M3U", m3u_playlists(text))
    if text.lstrip().startswith(("<?xml", "<!", "<html")) and not TRACK_LINK.search(text):
        raise unknown_format(label, text.strip())
    if text.strip(',;|" \t\n'):
        table = Table.of_bytes(data, decoder, aliases)
        if layout := headed_layout(table, settings, text):
            return table_playlists(table, settings, layout)
    check_pasted(text, label)
    playlists = [Playlist(None, pasted(text))]
    return (playlists, []) if decoder.name == "UTF-8" else told("lines", playlists)


def _limited[SomeEntry: Entry](entries: Iterable[SomeEntry], label: str) -> list[SomeEntry]:
    kept = list(islice(entries, MOST_TRACKS + 1))
    if len(kept) > MOST_TRACKS:
        raise InputError(f"{label} is over the limit of {MOST_TRACKS:,} tracks")
    return kept


def _chosen(playlists: list[Playlist], wanted: str | None, label: str) -> Playlist:
    if not playlists:
        raise InputError(f"{label} holds no playlists")
    if len(playlists) == 1 and (wanted is None or not (playlists[0].title or playlists[0].id)):
        return playlists[0]
    found = _named(playlists, wanted.strip()) if wanted else []
    if len(found) == 1:
        return playlists[found[0]]
    shown = (found or range(len(playlists)))[:MOST_CHOICES_SHOWN]
    listing = ", ".join(f"#{place + 1} {_description(playlists[place])}" for place in shown)
    problem = f"{len(found) or 'no'} playlists named {wanted!r}" if wanted else f"{len(playlists)} playlists"
    ways = "name, id or #number" if any(playlist.id for playlist in playlists) else "name or #number"
    names = [playlist.title or playlist.id or "" for playlist in playlists]
    raise ChoiceNeededError(f"{label} holds {problem}; choose one by its {ways}: {listing}", names)


def _named(playlists: list[Playlist], wanted: str) -> list[int]:
    """The places of the playlists that `wanted` fits in the strictest way that any does."""
    ways = (
        [f"#{place + 1}" == wanted for place in range(len(playlists))],
        [playlist.id == wanted for playlist in playlists],
        [playlist.title == wanted for playlist in playlists],
        [(playlist.title or "").casefold() == wanted.casefold() for playlist in playlists],
    )
    return [place for place, fits in enumerate(next(filter(any, ways), [])) if fits]


def _description(playlist: Playlist) -> str:
    title = repr((playlist.title or "")[:100])
    if playlist.id in (None, playlist.title):
        return title
    return f"{title if playlist.title else 'untitled'} (id {str(playlist.id)[:100]})"

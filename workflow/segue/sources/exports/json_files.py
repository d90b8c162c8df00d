"""JSON playlists: Spotify's account data and API replies, JSPF, and plain lists of tracks.

All are playlists, pages or lists that nest under a few keys, with tracks at the bottom.
"""

import re
from itertools import count, islice
from typing import Any, NamedTuple

import msgspec

from segue.errors import InputError
from segue.sources.exports.entries import MOST_LINES, TRACK_LINK, Entry, Playlist, entry
from segue.sources.exports.m3u import located
from segue.sources.exports.pasted import unknown_format
from segue.sources.keys import NOT_TRACKS, SPOTIFY_ID, TRACK_IDS
from segue.sources.tables.columns import COLUMNS, EITHER_NAME
from segue.sources.tables.faults import Skipped
from segue.sources.tables.header import column_key

START = re.compile(r'\s*(\{\s*["}]|\[\s*(?:[{"\]]|\d+\s*,))')
HOLDERS = ("items", "tracks", "track", "songs")
PLAYLIST_IDS = ("playlist_id", "pid")
IDS = (*TRACK_IDS, "song_id", "item_id", "identifier", "location", "url", "href")
TITLES = (*COLUMNS["track_name"], *EITHER_NAME, "track", "song")
ARTISTS = (*COLUMNS["artist_name"], "creator")
# Spotify's account data has these beside an empty `track`.
OTHER_ITEMS = {"localtrack": "local", "episode": "episode", "audiobook": "audiobook"}

ITEMS_CHECKED = 1000

Record = dict[str, Any]


class Page(NamedTuple):
    """`total` is how many items the whole playlist is said to have."""

    items: list[Any]
    total: int = 0
    title: str | None = None
    id: str | None = None


def json_playlists(text: str, label: str) -> tuple[list[Playlist], list[str]]:
    """The playlists, and a note if the file holds only a part of one."""
    try:
        document = _decoded(text)
    except (msgspec.DecodeError, RecursionError) as error:
        kind = "Playlist1.json of Spotify's account data" if '"playlists"' in text[:100] else "JSON file"
        raise InputError(f"{label} is not a whole {kind}: {error}") from None
    top = _record(document)
    if refusal := top.get("error"):
        message = str(_record(refusal).get("message", refusal))
        raise InputError(f"{label} holds a service's error, not a playlist: {message[:200]}")
    pages = _pages(top.get("playlists", top.get("playlist", document)))
    first_items = islice((item for page in pages for item in page.items), ITEMS_CHECKED)
    reasons = {getattr(_item(1, item), "reason", "") for item in first_items}
    if reasons and reasons <= {"no track", "no artist"}:
        raise unknown_format(label, text.strip())
    if reasons and all(re.match("playlist|album|artist", reason) for reason in reasons):
        raise InputError(f"{label} lists playlists, albums or artists without their tracks: save a reply that has them")
    playlists = [Playlist(page.title, map(_item, count(1), page.items), page.id) for page in pages]
    if len(pages) == 1 and pages[0].total > len(pages[0].items):
        return playlists, [f"it holds only {len(pages[0].items):,} of the playlist's {pages[0].total:,} items"]
    return playlists, []


def _decoded(text: str) -> Any:
    """One document, or one on each line."""
    try:
        return msgspec.json.decode(text)
    except msgspec.DecodeError as error:
        if "trailing characters" not in str(error):
            raise
        return msgspec.json.Decoder().decode_lines(text)


def _record(value: Any) -> Record:
    return {column_key(key): inner for key, inner in value.items()} if isinstance(value, dict) else {}


def _page(record: Record) -> Page | None:
    """What a playlist, or a page of one, holds."""
    names = _text(record, ("name", "title", *COLUMNS["title"])), _text(record, PLAYLIST_IDS)
    for key in HOLDERS:
        held, total = record.get(key), record.get("total")
        if key != "track" and isinstance(held, dict):
            total, held = held.get("total"), held.get("items")
        if isinstance(held, list):
            return Page(held, total if isinstance(total, int) else 0, *names)
    return None


def _pages(value: Any) -> list[Page]:
    """One for each playlist."""
    listed = value if isinstance(value, list) else [value]
    if len(listed) > MOST_LINES:
        return [Page(listed)]
    records = list(map(_record, listed))
    pages = list(filter(None, map(_page, records)))
    if len(pages) > 1 and all("offset" in record or "next" in record for record in records[1:]):
        return [pages[0]._replace(items=[item for page in pages for item in page.items])]
    if pages:
        return pages
    # The rows of a table, each of which may name its playlist.
    rows = dict[tuple[str | None, ...], list[Any]]()
    for item, record in zip(listed, records, strict=True):
        key = (
            _text(record, (*COLUMNS["title"], "playlist")),
            _text(record, PLAYLIST_IDS),
            _text(record, COLUMNS["user"]),
        )
        rows.setdefault(key, []).append(item)
    return [Page(items, 0, title, pid) for (title, pid, _), items in rows.items()]


def _item(line: int, item: Any) -> Entry:
    if isinstance(item, str):
        return entry(line, None, None, item) if " " in item.strip() else entry(line, item.strip(), None, None)
    if type(item) is int:
        return entry(line, str(item), None, None)
    record = _record(item)
    # A track of a playlist's page says "track": true and "episode": false of itself.
    track = next((_record(record[key]) for key in ("track", "item") if isinstance(record.get(key), dict)), record)
    for key, kind in OTHER_ITEMS.items() if track is record else ():
        if isinstance(facts := record.get(key), dict):
            return Skipped(line, " - ".join(str(fact) for fact in facts.values() if fact), NOT_TRACKS[kind])
    names = _text(track, ARTISTS), _text(track, TITLES), _text(track, COLUMNS["album_name"])
    if given := _id(track):
        return entry(line, given, *names)
    return located(line, next(iter(_texts(track.get("location"))), ""), *names)


def _id(track: Record) -> str | None:
    """A Spotify link, or else an id that is no path or address."""
    ids = [text for key in IDS for text in _texts(track.get(column_key(key)))]
    if track.get("type", "track") == "track":
        ids += [text for text in _texts(track.get("id")) if re.fullmatch(SPOTIFY_ID, text)]
    plain = [each for each in ids if not re.search(r"[/\\.]", each)]
    return next(iter([*filter(TRACK_LINK.search, ids), *plain]), None)


def _text(record: Record, keys: tuple[str, ...]) -> str | None:
    return next(filter(None, ("; ".join(_texts(record.get(column_key(key)))) for key in keys)), None)


def _texts(value: Any) -> list[str]:
    """A text, a number, a thing with a name, or a list of those."""
    listed = value if isinstance(value, list) else [value]
    values = (each.get("name") if isinstance(each, dict) else each for each in listed)
    return [str(each).strip() for each in values if type(each) in (str, int) and str(each).strip()]

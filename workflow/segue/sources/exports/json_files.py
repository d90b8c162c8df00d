"""JSON playlists: Spotify's account data and API replies, JSPF, and plain lists of tracks.

All are playlists, pages or lists that nest under a few keys, with tracks at the bottom.
"""

import re
from itertools import count
from typing import Any

import msgspec

from segue.errors import InputError
from segue.sources.exports.entries import TRACK_LINK, Entry, Playlist, entry
from segue.sources.exports.m3u import located
from segue.sources.exports.pasted import unknown_format
from segue.sources.keys import NOT_TRACKS, SPOTIFY_ID
from segue.sources.tables.columns import COLUMNS, EITHER_NAME
from segue.sources.tables.faults import Skipped
from segue.sources.tables.header import column_key

START = re.compile(r'\s*(\{\s*["}]|\[\s*[{"\]])')
HOLDERS = ("items", "tracks", "track", "songs")
IDS = (*COLUMNS["track"][:10], "identifier", "location", "url", "href")
TITLES = (*COLUMNS["track_name"], *EITHER_NAME, "track", "song")
ARTISTS = (*COLUMNS["artist_name"], "creator")
# Spotify's account data has these beside an empty `track`.
OTHER_ITEMS = {"localtrack": "local", "episode": "episode", "audiobook": "audiobook"}

Record = dict[str, Any]


def json_playlists(text: str, label: str) -> tuple[list[Playlist], list[str]]:
    """The playlists, and a note if the file is only a page of one."""
    try:
        document = _decoded(text)
    except (msgspec.DecodeError, RecursionError) as error:
        kind = "Playlist1.json of Spotify's account data" if '"playlists"' in text[:100] else "JSON file"
        raise InputError(f"{label} is not a whole {kind}: {error}") from None
    top = _record(document)
    if refusal := top.get("error"):
        raise InputError(
            f"{label} holds a service's error, not a playlist: {str(_record(refusal).get('message', refusal))[:200]}"
        )
    found = _playlists(top.get("playlists", top.get("playlist", document)))
    samples = [_item(1, item) for _, items, _ in found for item in items[:100]]
    if not found or (
        samples and all(isinstance(each, Skipped) and each.reason in ("no track", "no artist") for each in samples)
    ):
        if "playlists" in top and not top["playlists"]:
            return [], []
        raise unknown_format(label, text.strip())
    if samples and all(re.match("playlist|album|artist", getattr(each, "reason", "")) for each in samples):
        raise InputError(f"{label} lists playlists, albums or artists without their tracks: save a reply that has them")
    _, items, total = found[0]
    notes = [f"it holds only {len(items):,} of the playlist's {total:,} items"] * (
        len(found) == 1 and total > len(items)
    )
    return [Playlist(title, map(_item, count(1), items)) for title, items, _ in found], notes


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


def _page(value: Any) -> tuple[list[Any], int] | None:
    """The items that a playlist or a page holds, and how many it says there are."""
    record = _record(value)
    for key in HOLDERS:
        held = record.get(key)
        if isinstance(held, list):
            return held, record["total"] if isinstance(record.get("total"), int) else 0
        if key != "track" and isinstance(held, dict) and isinstance(held.get("items"), list):
            return _page({"items": held["items"], "total": held.get("total")})
    return None


def _playlists(value: Any) -> list[tuple[str | None, list[Any], int]]:
    """Each one's title, items and declared length."""
    listed = value if isinstance(value, list) else [value]
    pages = [(_text(_record(each), ("name", "title")), *page) for each in listed if (page := _page(each))]
    if not pages:
        return [(None, listed, 0)]
    if len(pages) > 1 and all("offset" in _record(each) or "next" in _record(each) for each in listed[1:]):
        return [(pages[0][0], [item for _, items, _ in pages for item in items], pages[0][2])]
    return pages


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
    ids = [text for key in IDS for text in _texts(track.get(column_key(key)))]
    ids += [
        text
        for text in _texts(track.get("id"))
        if re.fullmatch(SPOTIFY_ID, text) and track.get("type", "track") == "track"
    ]
    given = next(filter(TRACK_LINK.search, ids), None) or next(
        (each for each in ids if not re.search(r"[/\\.]", each)), None
    )
    names = _text(track, ARTISTS), _text(track, TITLES), _text(track, COLUMNS["album_name"])
    return entry(line, given, *names) if given else located(line, next(iter(_texts(track.get("location"))), ""), *names)


def _text(record: Record, keys: tuple[str, ...]) -> str | None:
    return next(filter(None, ("; ".join(_texts(record.get(column_key(key)))) for key in keys)), None)


def _texts(value: Any) -> list[str]:
    """A text, a number, a thing with a name, or a list of those."""
    values = (
        each.get("name") if isinstance(each, dict) else each for each in (value if isinstance(value, list) else [value])
    )
    return [str(each).strip() for each in values if type(each) in (str, int) and str(each).strip()]

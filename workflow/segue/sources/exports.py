"""One playlist from an export or from pasted lines: what it asks for, before any corpus is seen."""

import csv
import io
import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import count, islice
from typing import NamedTuple, TypeVar

import msgspec

from segue.errors import InputError
from segue.sources.delimited import NO_VALUE, NOT_UTF8, Header, find_header, ragged_row
from segue.sources.keys import ALBUM_NAMES, ARTIST_NAMES, NOT_TRACKS, SPOTIFY_ID, TRACK_IDS, TRACK_NAMES, link_pattern

# A Spotify playlist holds at most 10,000 tracks, and an export of those has about 6 MB.
LARGEST_EXPORT = 2**25
MOST_TRACKS = 20_000
MOST_LINES = 200_000
LONGEST_TEXT = 500
NOT_UNDERSTOOD = 'not understood: give a link, an id or "artist - title"'

COLUMNS = {
    "id": (*TRACK_IDS, "id"),
    "title": (*TRACK_NAMES, "track", "song", "titel", "titre", "título", "titolo"),
    "artist": (*ARTIST_NAMES, "künstler", "interpret", "artiste", "artista"),
    "album": ALBUM_NAMES,
    "playlist": ("playlist_name", "playlist_title", "name der playlist", "nom de la playlist", "nombre de la playlist"),
}
TRACK_LINK = re.compile(link_pattern("track"))
SPOTIFY_THING = re.compile(r"spotify(?::|\.com/(?:intl-[\w-]+/|embed/)?)(?:user[:/][^:/\s]+[:/])?([a-z]+)[:/]", re.I)
ID_WORD = re.compile(r"(?:\b|_)(?:ur[il]|id|link|spotify)(?:\b|_)", re.I | re.ASCII)
BARE_IDS = re.compile(rf"{SPOTIFY_ID}(?:[\s,;]+{SPOTIFY_ID})*[,;]?")
DASH = re.compile(r"\s[-\u2013\u2014]\s|\t")
LIST_MARK = re.compile(r"^(?:\d{1,5}[.)]|[-*\u2022])\s+")


class Wanted(NamedTuple):
    """`line` counts from 1; in JSON it is the item's number. `uri` may be any id of a playlist table."""

    line: int
    text: str
    uri: str | None = None
    artist: str | None = None
    title: str | None = None
    album: str | None = None


class Skipped(NamedTuple):
    line: int
    text: str
    reason: str


@dataclass(frozen=True)
class Export:
    title: str | None
    tracks: list[Wanted]
    skipped: list[Skipped]


class ChoiceNeededError(InputError):
    """A file holds the playlists `names`, and none of them was chosen."""

    def __init__(self, message: str, names: list[str]) -> None:
        super().__init__(message)
        self.names = names


Entry = Wanted | Skipped
SomeEntry = TypeVar("SomeEntry", bound=Entry)
Playlists = list[tuple[str | None, Iterable[Entry]]]


class _Track(msgspec.Struct, rename="camel"):
    track_uri: str | None = None
    artist_name: str | None = None
    track_name: str | None = None
    album_name: str | None = None


class _Item(msgspec.Struct, rename="camel"):
    track: _Track | None = None
    episode: dict[str, object] | None = None
    audiobook: dict[str, object] | None = None
    local_track: dict[str, object] | None = None


class _Playlist(msgspec.Struct):
    items: list[_Item | None]
    name: str | None = None


class _AccountData(msgspec.Struct):
    playlists: list[_Playlist]


def read_export(data: bytes, name: str | None = None, playlist: str | None = None) -> Export:
    """`name` is the file's, for messages. `playlist` picks one from a file that holds several."""
    label = name or "the export"
    text = _decoded(data, label)
    if re.match(r'\s*(\{\s*["}]|\[\s*[{"\]])', text):
        playlists = _account_data(text, label)
    elif text.strip():
        playlists = _table(text, label) or [(None, _pasted(text))]
    else:
        playlists = [(None, [])]
    title, entries = _chosen(playlists, playlist, label)
    entries = [entry._replace(text=entry.text[:LONGEST_TEXT]) for entry in _limited(entries, label)]
    return Export(title, [e for e in entries if isinstance(e, Wanted)], [e for e in entries if isinstance(e, Skipped)])


def listed_export(ids: Iterable[str | None]) -> Export:
    """A playlist that a program gave as ids or links. None stands for a track that it could not name."""
    texts = ((given or "").strip()[:LONGEST_TEXT] for given in ids)
    tracks = (Wanted(line, text, _uri(text) or None) for line, text in enumerate(texts, 1))
    return Export(None, _limited(tracks, "the playlist"), [])


def _decoded(data: bytes, label: str) -> str:
    if len(data) > LARGEST_EXPORT:
        raise InputError(f"{label} is over the limit of {LARGEST_EXPORT:,} bytes for a playlist")
    if data.startswith((b"PK\3\4", b"\x1f\x8b")):
        raise InputError(f"{label} is an archive or a workbook: unpack it, or save the playlist as CSV")
    is_json = data.lstrip(b"\xef\xbb\xbf \r\n").startswith(b"{")
    if not is_json and max(data.count(b"\n"), data.count(b"\r")) > MOST_LINES:
        raise InputError(f"{label} is over the limit of {MOST_LINES:,} lines")
    try:
        return data.decode("utf-8-sig")
    except UnicodeDecodeError:
        raise InputError(f"{label} {NOT_UTF8}") from None


def _limited(entries: Iterable[SomeEntry], label: str) -> list[SomeEntry]:
    kept = list(islice(entries, MOST_TRACKS + 1))
    if len(kept) > MOST_TRACKS:
        raise InputError(f"{label} is over the limit of {MOST_TRACKS:,} tracks")
    return kept


def _chosen(playlists: Playlists, wanted: str | None, label: str) -> tuple[str | None, Iterable[Entry]]:
    if not playlists:
        raise InputError(f"{label} holds no playlists")
    if len(playlists) == 1 and (wanted is None or playlists[0][0] is None):
        return playlists[0]
    names = [name or "" for name, _ in playlists]
    found = [place for place, name in enumerate(names) if name == wanted] or [
        place
        for place, name in enumerate(names)
        if wanted and wanted.strip().casefold() in (name.casefold(), f"#{place + 1}")
    ]
    if len(found) == 1:
        return playlists[found[0]]
    listing = ", ".join(f"#{place + 1} {names[place][:100]!r}" for place in (found or range(len(names)))[:200])
    problem = f"{len(found) or 'no'} playlists named {wanted!r}" if wanted else f"{len(playlists)} playlists"
    raise ChoiceNeededError(f"{label} holds {problem}; choose one by its name or #number: {listing}", names)


def _account_data(text: str, label: str) -> Playlists:
    try:
        document = msgspec.json.decode(text, type=_AccountData)
    except (msgspec.DecodeError, RecursionError) as error:
        raise InputError(f"{label} is not a whole Playlist1.json of Spotify's account data: {error}") from None
    return [((each.name or "").strip() or None, map(_item, count(1), each.items)) for each in document.playlists]


def _item(line: int, item: _Item | None) -> Entry:
    item = item or _Item()
    if track := item.track:
        return _entry(line, track.track_uri, track.artist_name, track.track_name, track.album_name)
    for kind, facts in (("local", item.local_track), ("episode", item.episode), ("audiobook", item.audiobook)):
        if facts is not None:
            return Skipped(line, " - ".join(str(fact) for fact in facts.values() if fact), NOT_TRACKS[kind])
    return Skipped(line, "", "no track")


def _table(text: str, label: str) -> Playlists:
    """The playlists of a table, or none if the text is no table."""
    try:
        header = find_header(text, label, COLUMNS)
        top = "".join(islice(io.StringIO(text, newline=""), header.lines))
        # A dash marks "artist - title", but TuneMyMusic has one in its header "Spotify - id".
        if TRACK_LINK.search(top) or DASH.search(header.names[0].lower().removesuffix(" - id")):
            return []
        reader = csv.reader(io.StringIO(text, newline=""), delimiter=header.separator or ",")
        rows = [(reader.line_num, tuple(map(str.strip, cells))) for cells in reader][header.rows :]
    except csv.Error as error:
        raise InputError(f"{label} cannot be read: {error}. Is a quote left open?") from None
    rows = [(line, cells) for line, cells in rows if any(cells) and cells != header.names]
    places = _places(header, [cells for _, cells in rows if len(cells) == len(header.names)])
    if not places:
        return []
    playlists: dict[str | None, list[Entry]] = {}
    for line, cells in rows:
        if len(cells) != len(header.names):
            raise ragged_row(header, f"line {line}", len(cells))
        if TRACK_LINK.search(cells[-1].partition("\n")[2]):
            raise InputError(f"{label}, before line {line}: a quote is never closed")
        row = {column: cells[place] or None for column, place in places.items()}
        entry = _entry(line, row.get("id"), row.get("artist"), row.get("title"), row.get("album"))
        playlists.setdefault(row.get("playlist"), []).append(entry)
    return list(playlists.items()) or [(None, [])]


def _places(header: Header, rows: list[tuple[str, ...]]) -> dict[str, int]:
    """Headers get translated, so values find the column of URIs, and its place finds Exportify's others."""
    places = header.find(COLUMNS)
    columns = {
        place: [row[place] for row in rows[:200]] for place, name in enumerate(header.names) if ID_WORD.search(name)
    }
    linked = [place for place, cells in columns.items() if any(map(TRACK_LINK.search, cells))]
    bare = [place for place, cells in columns.items() if any(re.fullmatch(SPOTIFY_ID, cell) for cell in cells)]
    if linked and places.get("id") not in linked:
        places["id"] = linked[0]
    elif bare and "id" not in places and not re.search("album|artist|playlist", header.names[bare[0]], re.I):
        places["id"] = bare[0]
    if places.get("id") == 0:
        if any(row[2].startswith("spotify:artist:") for row in rows if len(row) > 3):
            places = {"title": 1, "artist": 3} | places
        if any(row[4].startswith("spotify:album:") for row in rows if len(row) > 5):
            places = {"album": 5} | places
    named = {"artist", "title"} <= places.keys()
    # A plain `id` beside names is as likely a row's number as a track's.
    if named and "id" in places and header.names[places["id"]].lower() == "id" and places["id"] not in linked + bare:
        del places["id"]
    if "id" not in places and not named and len(header.names) > 1 and places.keys() & {"artist", "title"}:
        raise header.lacks("a column of track URIs or ids, or one each of artists and titles")
    return places if "id" in places or named else {}


def _pasted(text: str) -> Iterator[Entry]:
    for line, raw in enumerate(io.StringIO(text, newline=None), 1):
        whole = raw.strip()
        content = LIST_MARK.sub("", whole).strip(",; ")
        if len(content) > 1 and content[0] == content[-1] and content[0] in "\"'":
            content = content[1:-1]
        if not content:
            continue
        if ids := TRACK_LINK.findall(content) or (BARE_IDS.fullmatch(content) and re.findall(SPOTIFY_ID, content)):
            yield from (Wanted(line, whole if len(ids) == 1 else each, _uri(each)) for each in ids)
        elif reason := _no_track(content):
            yield Skipped(line, whole, reason)
        elif len(names := DASH.split(content, maxsplit=1)) == 2:
            yield _entry(line, None, names[0].strip(), names[1].strip())._replace(text=whole)
        elif " " not in content:
            yield Wanted(line, whole, content)
        else:
            yield Skipped(line, whole, NOT_UNDERSTOOD)


def _entry(line: int, given: str | None, artist: str | None, title: str | None, album: str | None = None) -> Entry:
    given = None if given is None or given.lower() in NO_VALUE else given
    artist, title = (name[:LONGEST_TEXT] if name and name != "undefined" else None for name in (artist, title))
    text = " - ".join(filter(None, (artist, title))) or given or ""
    reason = _no_track(given or "")
    if reason and reason in NOT_TRACKS.values():
        return Skipped(line, text, reason)
    uri = _uri(given) if given and not reason else None
    return (
        Wanted(line, text, uri, artist, title, album and album[:LONGEST_TEXT])
        if uri or (artist and title)
        else Skipped(line, text, reason or "no track")
    )


def _uri(given: str) -> str:
    link = TRACK_LINK.search(given) or re.fullmatch(f"({SPOTIFY_ID})", given)
    return f"spotify:track:{link[1]}" if link else given


def _no_track(text: str) -> str | None:
    """Why a link or URI names no track."""
    if TRACK_LINK.search(text):
        return None
    if thing := SPOTIFY_THING.search(text):
        kind = thing[1].lower()
        if kind == "track":
            return "a Spotify id has 22 letters and digits"
        return NOT_TRACKS.get(kind, f"{kind} link: paste the links of its tracks, or export it")
    return "short link: open it and paste the full one" if re.search(r"spotify\.(app\.)?link/", text) else None

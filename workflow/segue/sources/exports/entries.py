"""What every form of export is read into."""

import re
from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import NamedTuple

from segue.errors import InputError
from segue.sources.keys import NOT_TRACKS, SPOTIFY_ID, link_pattern
from segue.sources.tables.cells import NO_VALUE
from segue.sources.tables.faults import Skipped
from segue.text import DASH as SPACED_DASH

# A Spotify playlist holds at most 10,000 tracks, and an export of those has about 6 MB.
LARGEST_EXPORT = 2**25
MOST_TRACKS = 20_000
MOST_LINES = 200_000
LONGEST_TEXT = 500

TRACK_LINK = re.compile(link_pattern("track"))
SPOTIFY_THING = re.compile(r"spotify(?::|\.com/(?:intl-[\w-]+/|embed/)?)(?:user[:/][^:/\s]+[:/])?([a-z]+)[:/]", re.I)
DASH = re.compile(rf"{SPACED_DASH}|\t")


class Wanted(NamedTuple):
    """`line` counts from 1; in JSON and XML it is the item's number. `uri` may be any id of a playlist table."""

    line: int
    text: str
    uri: str | None = None
    artist: str | None = None
    title: str | None = None
    album: str | None = None


Entry = Wanted | Skipped


@dataclass(frozen=True)
class Export:
    """`remarks` tell how the file was read."""

    title: str | None
    tracks: list[Wanted]
    skipped: list[Skipped]
    remarks: list[str] = field(default_factory=list)


class Playlist(NamedTuple):
    """One of a file's playlists. Its entries are read only if it is chosen."""

    title: str | None
    entries: Iterable[Entry]
    id: str | None = None


class ChoiceNeededError(InputError):
    """A file holds the playlists `names`, and none of them was chosen."""

    def __init__(self, message: str, names: list[str]) -> None:
        super().__init__(message)
        self.names = names


def entry(line: int, given: str | None, artist: str | None, title: str | None, album: str | None = None) -> Entry:
    """From a track's id or link and its names, any of which may be missing."""
    given = None if given is None or given.lower() in NO_VALUE else given
    artist, title = ((name or "").strip()[:LONGEST_TEXT] or None for name in (artist, title))
    artist, title = (None if name == "undefined" else name for name in (artist, title))
    if title and not artist and not given and len(names := DASH.split(title, maxsplit=1)) == 2:
        artist, title = map(str.strip, names)
    text = " - ".join(filter(None, (artist, title))) or given or ""
    reason = why_no_track(given or "")
    if reason and reason in NOT_TRACKS.values():
        return Skipped(line, text, reason)
    uri = as_uri(given) if given and not reason else None
    if uri or (artist and title):
        return Wanted(line, text, uri, artist, title, album and album[:LONGEST_TEXT])
    return Skipped(line, text, reason or ("no artist" if title else "no track"))


def as_uri(given: str) -> str:
    link = TRACK_LINK.search(given) or re.fullmatch(f"({SPOTIFY_ID})", given)
    return f"spotify:track:{link[1]}" if link else given


def why_no_track(text: str) -> str | None:
    """Why a link or URI names no track."""
    if TRACK_LINK.search(text):
        return None
    if thing := SPOTIFY_THING.search(text):
        kind = thing[1].lower()
        if kind == "track":
            return "a Spotify id has 22 letters and digits"
        return NOT_TRACKS.get(kind, f"{kind} link: paste the links of its tracks, or export it")
    return "short link: open it and paste the full one" if re.search(r"spotify\.(app\.)?link/", text) else None

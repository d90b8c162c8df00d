"""M3U playlists: one location a line, with its names on an #EXTINF line before it or else in its path."""

import re
from collections.abc import Iterator
from pathlib import PureWindowsPath
from urllib.parse import unquote

from segue.sources.exports.entries import DASH, TRACK_LINK, Entry, Playlist, entry

AUDIO_FILE = re.compile(r"(?i)\.(?:mp3|m4[ap]|flac|ogg|oga|opus|wav|wma|aac|aiff?|alac|ape|wv|mp4)$")
# The length, any attributes, whose values may hold commas, and then the names.
EXTINF = re.compile(r'(?i)#EXTINF:(?:[^,"]|"[^"]*")*+,(.*)')
TRACK_NUMBER = re.compile(r"^(?:\d{1,2}-)?(?:\d{1,3}(?:\.| -|_) ?|[0-3]\d )(?=\S)")


def is_m3u(text: str) -> bool:
    """A plain M3U has no mark but its files' names."""
    lines = [line for line in map(str.strip, text[: 2**14].split("\n")) if line]
    if any(re.match("(?i)#EXT(?:M3U|INF)", line) for line in lines):
        return True
    locations = [line for line in lines if not line.startswith("#")]
    return bool(locations) and _is_file(locations[0]) and sum(map(_is_file, locations)) > len(locations) / 2


def m3u_playlists(text: str) -> list[Playlist]:
    title = re.search(r"(?im)^#PLAYLIST:(.*)", text)
    return [Playlist(title[1].strip() or None if title else None, _entries(text))]


def located(line: int, location: str, artist: str | None, title: str | None, album: str | None = None) -> Entry:
    """A track at a link or a path. The path gives the names that are missing."""
    if TRACK_LINK.search(location) or location.startswith("spotify:"):
        return entry(line, location, artist, title, album)
    if not (artist and title) and AUDIO_FILE.search(location):
        path = PureWindowsPath(unquote(location) if "://" in location or " " not in location else location)
        names = DASH.split(TRACK_NUMBER.sub("", path.stem.replace("_", " ")), maxsplit=1)
        folders = path.parent.parts[bool(path.anchor) :]
        # Music libraries file a song under Artist/Album/.
        filed = folders[-2] if len(folders) > 1 else None
        artist, title = artist or (names[0] if len(names) == 2 else filed), title or names[-1]
    found = entry(line, None, artist, title, album)
    return found._replace(text=found.text or location)


def _is_file(line: str) -> bool:
    return bool(AUDIO_FILE.search(line)) and "\t" not in line and not re.match(r"[^/\\]*[,;]\S", line)


def _entries(text: str) -> Iterator[Entry]:
    facts = dict[str, str]()
    for line, content in enumerate(map(str.strip, text.split("\n")), 1):
        if described := EXTINF.match(content):
            facts["names"] = described[1].strip()
        elif tagged := re.match("(?i)#EXT(ART|ALB):(.*)", content):
            facts[tagged[1].upper()] = tagged[2].strip()
        elif content and not content.startswith("#"):
            names = DASH.split(facts.get("names", ""), maxsplit=1)
            artist = names[0] if len(names) == 2 else facts.get("ART")
            yield located(line, content, artist, names[-1], facts.get("ALB"))
            facts = {}

"""M3U playlists: one location a line, with its names on an #EXTINF line before it or else in its path."""

import re
from collections.abc import Iterator
from pathlib import PureWindowsPath
from urllib.parse import unquote

from segue.sources.exports.entries import DASH, TRACK_LINK, Entry, Playlist, entry

AUDIO_FILE = re.compile(r"(?i)\.(?:mp3|m4[ap]|flac|ogg|oga|opus|wav|wma|aac|aiff?|alac|ape|wv|mp4)$")
# The length, any attributes, whose values may hold commas, and then the names.
EXTINF = re.compile(r'(?i)#EXTINF:(?:[^,"]|"[^"]*")*+,(.*)')
LIBRARY_ROOTS = ("Music", "music", "..")
DISC = re.compile(r"(?i)(?:cd|dis[ck]) ?\d+")
# After a dash in a file's name, this is no title.
VERSION = re.compile(r"(?i)live|radio edit|[\w ]*\b(?:remaster(?:ed)?|version)\b[\d ]*")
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
        stem, filed = TRACK_NUMBER.sub("", path.stem.replace("_", " ")), _filed_artist(path)
        names = DASH.split(stem, maxsplit=1)
        if len(names) == 1 or (filed and VERSION.fullmatch(names[1])):
            artist, title = artist or filed, title or stem
        else:
            artist, title = artist or names[0], title or names[1]
    found = entry(line, None, artist, title, album)
    return found._replace(text=found.text or location)


def _filed_artist(path: PureWindowsPath) -> str | None:
    """Music libraries file a song under Artist/Album/, Artist - Album/ or Artist/."""
    folders = [name for name in path.parent.parts[bool(path.anchor) :] if not DISC.fullmatch(name)]
    # Only the folders within the library tell.
    roots = [place for place, name in enumerate(folders[:-1]) if name in LIBRARY_ROOTS]
    folders = folders[roots[-1] + 1 :] if roots else folders
    if len(folders) > 1:
        return folders[-2]
    return DASH.split(folders[0])[0] if folders and folders[0] not in LIBRARY_ROOTS else None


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

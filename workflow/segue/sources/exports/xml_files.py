"""XSPF, and the XML that Apple Music and iTunes export."""

import plistlib
import re
from collections.abc import Iterator
from typing import Any
from xml.etree import ElementTree
from xml.parsers.expat import ExpatError

from segue.errors import InputError
from segue.sources.exports.entries import TRACK_LINK, Entry, Playlist, entry
from segue.sources.exports.m3u import located
from segue.sources.tables.faults import Skipped

ROOT = re.compile(r"<(?:\w+:)?(\w+)[\s>/]")
APPLE_OTHERS = {"Podcast": "episode", "Audiobook": "audiobook", "Movie": "video", "TV Show": "video"}


def xml_form(text: str) -> str | None:
    root = ROOT.search(text[:4096]) if text.lstrip().startswith("<") else None
    return {"playlist": "XSPF", "plist": "Apple Music's XML"}.get(root[1].lower()) if root else None


def xml_playlists(text: str, label: str) -> list[Playlist]:
    form = xml_form(text)
    if "<!ENTITY" in text:
        raise InputError(f"{label} declares XML entities, which no playlist needs")
    # The text is decoded already, whatever it declares.
    text = re.sub(r"^\s*<\?xml[^>]*>", "", text)
    try:
        if form == "XSPF":
            return [_xspf(ElementTree.fromstring(text))]
        return _apple(plistlib.loads(text.encode(), fmt=plistlib.FMT_XML))
    except (ElementTree.ParseError, ExpatError, ValueError, LookupError, AttributeError, TypeError) as error:
        raise InputError(f"{label} is not a whole playlist in {form}: {error}") from None


def _xspf(root: ElementTree.Element) -> Playlist:
    def track(number: int, element: ElementTree.Element) -> Entry:
        places = [
            (each.text or "").strip() for tag in ("location", "identifier") for each in element.findall(f"{{*}}{tag}")
        ]
        location = next(filter(TRACK_LINK.search, places), places[0] if places else "")
        artist, title, album = (
            element.findtext(f"{{*}}{tag}", "").strip() or None for tag in ("creator", "title", "album")
        )
        return located(number, location, artist, title, album)

    if (listed := root.find("{*}trackList")) is None:
        raise ValueError("it has no trackList")
    tracks = (track(number, element) for number, element in enumerate(listed.findall("{*}track"), 1))
    return Playlist(root.findtext("{*}title", "").strip() or None, tracks)


def _apple(library: dict[str, Any]) -> list[Playlist]:
    """A whole library also lists all its music, its folders and its built-in lists as playlists."""
    tracks = {key: dict(facts) for key, facts in library["Tracks"].items()}
    listed = library.get("Playlists", [])
    own = [each for each in listed if not (each.get("Master") or each.get("Folder") or "Distinguished Kind" in each)]
    playlists = [
        Playlist(
            str(each.get("Name", "")) or None,
            _apple_entries([str(item["Track ID"]) for item in each.get("Playlist Items", [])], tracks),
        )
        for each in own or listed
    ]
    return playlists or [Playlist(None, _apple_entries(list(tracks), tracks))]


def _apple_entries(keys: list[str], tracks: dict[str, dict[str, Any]]) -> Iterator[Entry]:
    for number, key in enumerate(keys, 1):
        facts = tracks.get(key, {})
        artist, title, album = (str(facts.get(name, "")) or None for name in ("Artist", "Name", "Album"))
        artist = artist or str(facts.get("Album Artist", ""))
        reason = next((reason for flag, reason in APPLE_OTHERS.items() if facts.get(flag)), None)
        yield Skipped(number, title or "", reason) if reason else entry(number, None, artist, title, album)

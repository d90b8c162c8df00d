"""The parts of the services' replies that are kept. Nearly anything in them can be absent or null."""

import re
from datetime import datetime

from msgspec import Struct

from segue.sources.keys import SPOTIFY_ID

ID = re.compile(SPOTIFY_ID)


class Named(Struct):
    id: str | None = None
    name: str | None = None

    def __post_init__(self) -> None:
        self.id = self.id if self.id and ID.fullmatch(self.id) else None
        # A name that was cut in the middle of an emoji cannot be stored as it is.
        self.name = self.name and self.name.encode(errors="replace").decode()


class Hits(Struct):
    items: list[Named | None]
    next: str | None = None


class Search(Struct):
    playlists: Hits


class Item(Named):
    type: str = "track"
    artists: list[Named | None] | None = None
    album: Named | None = None
    duration_ms: int | None = None


class Entry(Struct):
    item: Item | None = None
    track: Item | None = None
    is_local: bool | None = None
    added_at: datetime | None = None


class Page(Struct):
    items: list[Entry | None]
    next: str | None = None


class Artist(Named):
    genres: list[str] | None = None


class Artists(Struct):
    artists: list[Artist | None]


class Features(Struct):
    id: str | None = None
    href: str | None = None
    danceability: float | None = None
    energy: float | None = None
    speechiness: float | None = None
    acousticness: float | None = None
    instrumentalness: float | None = None
    liveness: float | None = None
    valence: float | None = None
    key: float | None = None
    mode: float | None = None
    loudness: float | None = None
    tempo: float | None = None


FEATURES = Features.__struct_fields__[2:]


class SpotifyFeatures(Struct):
    audio_features: list[Features | None]


class ReccoBeatsFeatures(Struct):
    content: list[Features | None]

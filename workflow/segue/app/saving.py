"""A user's own playlist as CSV, under Exportify's headers, which segue and playlist importers read."""

import msgspec
import polars as pl

from segue.errors import InputError
from segue.sources.exports import MOST_TRACKS
from segue.spreadsheets import as_text

HEADERS = ["Track URI", "Track Name", "Artist Name(s)", "Album Name", "Playlist Name"]


class Track(msgspec.Struct, forbid_unknown_fields=True):
    uri: str | None = None
    name: str | None = None
    artist: str | None = None
    album: str | None = None


class Playlist(msgspec.Struct, forbid_unknown_fields=True):
    """Its tracks are written as they are given, so those that the corpus lacks are kept."""

    tracks: list[Track]
    title: str | None = None

    def as_csv(self) -> str:
        if len(self.tracks) > MOST_TRACKS:
            raise InputError(f"the playlist is over the limit of {MOST_TRACKS:,} tracks")
        rows = [(track.uri, track.name, track.artist, track.album, self.title or None) for track in self.tracks]
        return as_text(pl.DataFrame(rows, dict.fromkeys(HEADERS, pl.String), orient="row")).write_csv()

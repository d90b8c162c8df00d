"""The headers that ids, names and features stand under, and the forms in which they are compared."""

import polars as pl

TRACK_IDS = ("track_uri", "track_id", "spotify_id", "spotify_track_id", "spotify_uri", "uri", "track_url")
TRACK_NAMES = ("track_name", "track_title", "song_name", "song_title", "title", "name")
ALBUM_NAMES = ("album_name", "track_album_name", "album_title", "album")
ARTIST_NAMES = ("artist_name", "artist_names", "track_artist", "artist", "artists")
# The audio features that re-ranking uses.
NEEDED_FEATURES = ("energy", "loudness", "tempo")

SPOTIFY_ID = "[0-9A-Za-z]{22}"
BARE_ID = f"^{SPOTIFY_ID}$"
# What else a playlist holds, by its word in a URI.
NOT_TRACKS = {"local": "local file", "episode": "episode", "audiobook": "audiobook"}


def link_pattern(kind: str) -> str:
    """A Spotify URI or link of a track, artist or the like. Its one group is the id."""
    return rf"(?i:spotify:{kind}:|spotify\.com/(?:[\w-]+/)*{kind}s?/)({SPOTIFY_ID})\b"


def bare_id(ids: pl.Expr, kind: str) -> pl.Expr:
    """The id within a URI or link. Any other id stays as it is."""
    return ids.str.extract(link_pattern(kind)).fill_null(ids)


def is_spotify_id(ids: pl.Expr) -> pl.Expr:
    return ids.str.contains(BARE_ID)

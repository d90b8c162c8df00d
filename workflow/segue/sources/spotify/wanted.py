"""The Spotify ids of a corpus's tracks and artists, the most played first."""

import polars as pl

from segue.data.corpus import Corpus
from segue.errors import InputError
from segue.sources.spotify.replies import ID


def wanted_tracks(corpus: Corpus) -> pl.Series:
    return _most_played(corpus.tracks, "track")


def wanted_artists(corpus: Corpus) -> pl.Series:
    plays = corpus.tracks.group_by("artist").agg(pl.sum("playlists"))
    return _most_played(corpus.artists.join(plays, "artist"), "artist")


def _most_played(table: pl.LazyFrame, kind: str) -> pl.Series:
    ordered = table.sort("playlists", "uri", descending=[True, False])
    ids = ordered.select(pl.col("uri").str.extract(f"^spotify:{kind}:({ID.pattern})$")).drop_nulls().collect()
    if ids.is_empty():
        raise InputError(f"no {kind} of these playlists has a Spotify id, so there is nothing to ask for")
    return ids.to_series()

"""Joining a catalogue to the tracks that playlists hold."""

import polars as pl

from segue.errors import InputError

# What makes two artists, or two albums, the same where a table has no id for them.
NAMED_BY = {"artist_uri": ["artist_name"], "album_uri": ["artist_uri", "artist_name", "album_name"]}


def with_catalogue(held: pl.DataFrame, catalogue: pl.DataFrame) -> pl.DataFrame:
    """The held tracks in their order, with their gaps filled, and then the catalogue's others, marked as `new`."""
    if _has_only_names(catalogue) != _has_only_names(held):
        lacking = "tracks=" if _has_only_names(catalogue) else "the playlists' table"
        raise InputError(f"{lacking} has no column of track ids, and the other table has one; give both the same ids")
    new = catalogue.join(held, "track_uri", "anti", maintain_order="left")
    theirs = held.select("track_uri").join(catalogue, "track_uri", "left", maintain_order="left")
    filled = held.with_columns(held[name].fill_null(theirs[name]) for name in held.columns)
    tracks = pl.concat([filled.with_columns(new=False), new.select(held.columns).with_columns(new=True)])
    if len(new) == len(catalogue) and not _has_artists(filled):
        raise InputError(
            f"tracks= shares no id with the playlists, which name no artists, so nothing links the two: it starts "
            f"with {catalogue['track_uri'][0]!r}, and the playlists have the likes of {held['track_uri'][0]!r}"
        )
    for uri, names in NAMED_BY.items():
        # One table may have ids where the other has only names.
        sole = pl.when((pl.col(uri).min() == pl.col(uri).max()).over(names)).then(pl.col(uri).min().over(names))
        if 0 < tracks[uri].null_count() < len(tracks):
            tracks = tracks.with_columns(pl.coalesce(uri, pl.when(pl.col(names[-1]).is_not_null()).then(sole)))
    return tracks


def _has_only_names(tracks: pl.DataFrame) -> bool:
    """A table without ids gets ids of the form "artist - title"."""
    made_up = pl.col("track_uri").eq_missing(pl.concat_str("artist_name", "track_name", separator=" - "))
    return bool(tracks.select(made_up.mean() > 0.5).item())


def _has_artists(tracks: pl.DataFrame) -> bool:
    return bool(tracks["artist_uri"].count() or tracks["artist_name"].count())

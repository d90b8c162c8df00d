"""A playlist in a few words."""

import polars as pl

from segue.data.rows import Rows

NAMED_ARTISTS = 3


def commonest_artists(playlists: Rows, artists: pl.Series) -> pl.Series:
    """Each playlist's few commonest artists as one text, or null. Their names lie beside its ids."""
    counts = pl.DataFrame({"row": playlists.owners, "artist": artists}).drop_nulls().group_by("row", "artist").len()
    ranked = counts.sort("len", "artist", descending=[True, False])
    texts = ranked.group_by("row").agg(pl.col("artist").head(NAMED_ARTISTS).str.join(", "))
    return pl.Series("artists", [None] * playlists.height, pl.String).scatter(texts["row"], texts["artist"])

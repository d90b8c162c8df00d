"""A playlist in a few words."""

import polars as pl

from segue.data.rows import Rows

NAMED_ARTISTS = 3


def commonest_artists(playlists: Rows, artists: pl.Series, repeated: bool = False) -> pl.Series:
    """Each playlist's few commonest artists as one text, or null. Their names lie beside its ids.

    Ties go to the one who comes first in the playlist. `repeated` names only those who come again, with their count.
    """
    entries = pl.DataFrame({"row": playlists.owners, "artist": artists}).drop_nulls()
    ranked = (
        entries.group_by("row", "artist", maintain_order=True).len().sort("len", descending=True, maintain_order=True)
    )
    if repeated:
        ranked = ranked.filter(pl.col("len") > 1).with_columns(artist=pl.format("{} ({})", "artist", "len"))
    texts = ranked.group_by("row").agg(pl.col("artist").head(NAMED_ARTISTS).str.join(", "))
    return pl.Series("artists", [None] * playlists.height, pl.String).scatter(texts["row"], texts["artist"])

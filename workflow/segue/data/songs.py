"""Which tracks are releases or versions of one song."""

import polars as pl

from segue.text import song_key


def song_numbers() -> pl.Expr:
    """Over a corpus's tracks: the lowest track of the same artist and song. One that lacks either stands alone."""
    named = pl.col("artist").is_not_null() & (pl.col("name").str.strip_chars() != "")
    first = pl.col("track").min().over("artist", song_key(pl.col("name")))
    return pl.when(named).then(first).otherwise("track").alias("song")

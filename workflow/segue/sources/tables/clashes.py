"""Ids that stand for different songs, which shows that their column holds something else."""

import polars as pl

from segue.text import loose_key, song_key

# Songs get renamed, so a few ids of any large table have two names.
TOLERATED_SHARE = 0.01


def clashing(seen: pl.DataFrame, fact: str) -> pl.DataFrame:
    """Of rows with a `key`, a `fact` and the `first` value that the key had, one for each key that changed its song.

    Another version or spelling of a name is the same song.
    """
    comparable = song_key if fact == "track_name" else loose_key
    first, other = comparable(pl.col("first")), comparable(pl.col(fact))
    same = first.str.contains(other, literal=True) | other.str.contains(first, literal=True)
    return seen.filter(pl.col("first") != pl.col(fact)).remove(same).unique("key", keep="first", maintain_order=True)

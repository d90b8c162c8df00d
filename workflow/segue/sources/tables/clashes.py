"""Ids that stand for different songs, which shows that their column holds something else."""

import polars as pl

from segue.sources.tables.cells import WHOLE_AS_FLOAT
from segue.text import loose_key, song_key

# Songs get renamed, so a few ids of any large table have two names.
TOLERATED_SHARE = 0.01


def clashing(seen: pl.DataFrame, fact: str) -> pl.DataFrame:
    """Of rows with a `key`, a `fact` and the `first` value that the key had, one for each key that changed its song.

    Another version or spelling of a name is the same song.
    """
    first, other = pl.col("first"), pl.col(fact)
    if fact == "track_name":
        same = song_key(first, subtitles=False) == song_key(other, subtitles=False)
    elif fact == "artist_name":
        # One credit may list the guests too.
        first, other = loose_key(first), loose_key(other)
        same = first.str.contains(other, literal=True) | other.str.contains(first, literal=True)
    else:
        same = first.str.replace(WHOLE_AS_FLOAT, "$1") == other.str.replace(WHOLE_AS_FLOAT, "$1")
    return seen.filter(pl.col("first") != pl.col(fact)).remove(same).unique("key", keep="first", maintain_order=True)

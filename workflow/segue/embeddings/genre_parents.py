"""Folding Spotify's thousands of genres into the paper's nine, by a table that users may edit."""

import polars as pl

from segue.data.rows import Ints
from segue.text import name_words

PARENTS = ("rock", "metal", "blues", "country", "reggae", "latin", "electronic", "hip hop", "classical")
OTHER = len(PARENTS)
CHOICES = (*PARENTS, "other")


def parents_of(genres: pl.Series, table: pl.DataFrame) -> Ints:
    """Each genre's place in CHOICES, by the first row of `table` whose phrase it holds as whole words."""
    rules = [
        pl.when(pl.col("words").str.contains(phrase, literal=True)).then(CHOICES.index(parent))
        for phrase, parent in zip(_padded(table["phrase"]), table["parent"], strict=True)
    ]
    return _padded(genres).to_frame("words").with_columns(parent=pl.coalesce(*rules, OTHER))["parent"].to_numpy()


def _padded(names: pl.Series) -> pl.Series:
    return " " + name_words(names).list.join(" ") + " "

"""Folding Spotify's thousands of genres into the paper's nine, by a table that users may edit."""

import polars as pl

from segue.data.rows import Ints

PARENTS = ("rock", "metal", "blues", "country", "reggae", "latin", "electronic", "hip hop", "classical")
OTHER = len(PARENTS)
CHOICES = (*PARENTS, "other")


def parents_of(genres: pl.Series, table: pl.DataFrame) -> Ints:
    """Each genre's place in CHOICES, by the first row of `table` whose phrase it holds as whole words."""
    rules = [
        pl.when(pl.col("words").str.contains(phrase, literal=True)).then(CHOICES.index(parent))
        for phrase, parent in zip(_plain(table["phrase"]), table["parent"], strict=True)
    ]
    return _plain(genres).to_frame("words").with_columns(parent=pl.coalesce(*rules, OTHER))["parent"].to_numpy()


def _plain(names: pl.Series) -> pl.Series:
    """Lower case, without accents, and with one space between the words and at each end."""
    bare = names.str.normalize("NFKD").str.replace_all(r"\p{M}", "").str.to_lowercase()
    return (" " + bare + " ").str.replace_all(r"[^\w&]+", " ")

"""The table that folds genres into parents, as users edit it."""

from collections.abc import Sequence
from pathlib import Path

import polars as pl

from segue.sources.tables.header import either
from segue.sources.tables.table import Table

COLUMNS = {"phrase": ["phrase"], "parent": ["parent"]}


def read_genre_table(path: Path, parents: Sequence[str]) -> pl.DataFrame:
    """The columns phrase and parent, in the file's order."""
    table = Table.open(path, COLUMNS)
    places = table.header.find(COLUMNS)
    if len(places) < len(COLUMNS):
        raise table.header.lacks("the columns phrase and parent")
    rows = table.read(places).with_columns(pl.col("parent").str.to_lowercase().str.replace_all(r"[\s-]+", " "))
    table.refuse(rows, ~pl.col("phrase").str.contains(r"\w").fill_null(False), "phrase", "has no word")
    table.refuse(rows, ~pl.col("parent").is_in(parents).fill_null(False), "parent", f"is not {either(parents)}")
    return rows.select("phrase", "parent")

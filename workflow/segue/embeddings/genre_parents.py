"""Folding Spotify's thousands of genres into the paper's nine, by a table that users may edit."""

import csv
from pathlib import Path

import polars as pl

from segue.data.rows import Ints
from segue.errors import InputError

PARENTS = ("rock", "metal", "blues", "country", "reggae", "latin", "electronic", "hip hop", "classical")
OTHER = len(PARENTS)
NUMBERS = {name: number for number, name in enumerate((*PARENTS, "other"))}


def parents_of(genres: pl.Series, table: Path) -> Ints:
    """Each genre's place in PARENTS, or OTHER, by the first row whose phrase it holds as whole words."""
    words = " " + _plain(genres) + " "
    rules = [
        pl.when(pl.col("words").str.contains(f" {phrase} ", literal=True)).then(n) for phrase, n in read_rules(table)
    ]
    return words.to_frame("words").with_columns(parent=pl.coalesce(*rules, OTHER))["parent"].to_numpy()


def read_rules(table: Path) -> list[tuple[str, int]]:
    try:
        lines = table.read_text("utf-8-sig").splitlines()
    except UnicodeDecodeError:
        raise InputError(f"{table} is not UTF-8 text; save it as CSV UTF-8") from None
    for delimiter in ",;\t":
        rows = [[" ".join(cell.lower().split()) for cell in row] for row in csv.reader(lines, delimiter=delimiter)]
        top = next((line for line, row in enumerate(rows) if {"phrase", "parent"} <= set(row)), None)
        if top is not None:
            break
    else:
        raise InputError(f"{table} needs a header with the columns phrase and parent")
    rules = []
    for line, row in enumerate(rows[top + 1 :], top + 2):
        if any(row):
            cells = dict(zip(rows[top], row, strict=False))
            phrase, parent = _plain(pl.Series([cells.get("phrase", ""), cells.get("parent", "")]))
            if not phrase or parent not in NUMBERS:
                raise InputError(
                    f"{table}, line {line}: {row} needs a phrase, and one of these parents: {', '.join(NUMBERS)}"
                )
            rules.append((phrase, NUMBERS[parent]))
    return rules


def _plain(names: pl.Series) -> pl.Series:
    """Lower case, without accents, and with one space for whatever lies between words."""
    bare = names.str.normalize("NFKD").str.replace_all(r"\p{M}", "").str.to_lowercase()
    return bare.str.replace_all(r"[^\w&]+", " ").str.strip_chars()

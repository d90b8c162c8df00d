"""Numbering a table's playlists or tracks batch by batch, so that repeated text is never held."""

import numpy as np
import polars as pl

from segue.data.rows import Ints

# More than enough to tell that a column is wrong.
MOST_CHANGES = 10**6


class Catalogue:
    """Keeps the first value of each fact of a key, and the rows in which the `watched` fact has another."""

    def __init__(self, facts: list[str], watched: str | None = None) -> None:
        self.facts, self.watched = facts, watched
        self.dtype = pl.Categorical(pl.Categories.random())
        self.known = np.zeros(0, np.uint16)
        self.hashes = np.zeros(0, np.uint64)
        self.kept: list[pl.DataFrame] = []
        self.changed: list[pl.DataFrame] = []

    def add(self, rows: pl.DataFrame, key: pl.Expr) -> Ints:
        """The number of each row's key, which is never null."""
        # Each kept frame holds categories, or polars would forget their numbers between batches.
        facts = [fact for fact in self.facts if fact in rows]
        rows = rows.select("row", *facts, key=key.cast(self.dtype))
        numbers = rows["key"].to_physical().to_numpy().astype(np.int32)
        if (growth := int(numbers.max()) + 1 - len(self.known)) > 0:
            self.known, self.hashes = np.pad(self.known, (0, growth)), np.pad(self.hashes, (0, growth))
        bits = (pl.col(fact).is_not_null().cast(pl.UInt16) * 2 ** (1 + self.facts.index(fact)) for fact in facts)
        filled = (
            rows.select(pl.sum_horizontal(pl.col("row").is_not_null().cast(pl.UInt16), *bits)).to_series().to_numpy()
        )
        news = (filled & ~self.known[numbers]) > 0
        np.bitwise_or.at(self.known, numbers[news], filled[news])
        self.kept.append(_detached(rows.filter(news).group_by("key").agg(pl.all().first(ignore_nulls=True))))
        if self.watched in facts and sum(map(len, self.changed)) < MOST_CHANGES:
            self._watch(rows.select("row", "key", str(self.watched)), numbers)
        return numbers

    def table(self) -> pl.DataFrame:
        """Row `i` has the key numbered `i`, the first `row` that had it, and its facts."""
        table = pl.concat(self.kept, how="diagonal_relaxed").group_by("key").agg(pl.all().first(ignore_nulls=True))
        absent = (pl.lit(None, pl.String).alias(fact) for fact in self.facts if fact not in table)
        return table.sort(pl.col("key").to_physical()).with_columns(pl.col("key").cast(pl.String), *absent)

    def changes(self, table: pl.DataFrame) -> pl.DataFrame | None:
        """`row`, `key`, the watched fact, and its `first` value in `table`, in the order of the rows."""
        if not self.changed:
            return None
        changed = pl.concat(self.changed).unique(["key", str(self.watched)], keep="first", maintain_order=True)
        first = table[str(self.watched)].gather(changed["key"].to_physical())
        return changed.with_columns(pl.col("key").cast(pl.String), first=first)

    def _watch(self, rows: pl.DataFrame, numbers: Ints) -> None:
        values = rows[str(self.watched)]
        hashes, given = values.hash().to_numpy(), values.is_not_null().to_numpy()
        firsts = np.flatnonzero(given & (self.hashes[numbers] == 0))
        distinct, places = np.unique(numbers[firsts], return_index=True)
        self.hashes[distinct] = hashes[firsts[places]]
        if (differs := given & (self.hashes[numbers] != hashes)).any():
            self.changed.append(
                _detached(rows.filter(differs).unique(["key", values.name], keep="first", maintain_order=True))
            )


def _detached(rows: pl.DataFrame) -> pl.DataFrame:
    """Through Arrow, to let go of the whole batch's text."""
    return rows.with_columns(pl.Series(cells.name, cells.to_arrow()) for cells in rows if cells.dtype == pl.String)

"""Partial playlists to continue: the challenge set, a local sample, or a user's own."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np
import polars as pl

from segue.data.corpus import Corpus
from segue.data.rows import Flags, Ints, Rows

COLUMNS = pl.Schema(
    {"pid": pl.Int64, "title": pl.String, "length": pl.Int32, "given": pl.Int32, "scattered": pl.Boolean}
)


@dataclass(frozen=True)
class Queries:
    """`seeds` holds each query's known tracks in playlist order, and `positions` lies beside its ids.

    `playlists` has a row for each query: its `pid`; its `title` and declared `length`, either of
    which may be null; how many seeds were `given`, unknown ones included; and whether they are
    `scattered` over the playlist rather than its first tracks.
    """

    playlists: pl.DataFrame
    seeds: Rows
    positions: Ints

    @staticmethod
    def of(playlists: pl.DataFrame, seeds: Rows, positions: Ints) -> "Queries":
        """From `pid`, `title` and `length`, and seeds in which -1 marks an unknown track."""
        scattered = seeds.sums(positions >= seeds.lengths[seeds.owners]) > 0
        table = playlists.with_columns(given=seeds.lengths, scattered=scattered).select(COLUMNS.names()).cast(COLUMNS)
        table = table.with_columns(title=pl.when(pl.col("title").str.strip_chars() != "").then("title"))
        order = np.lexsort((positions, seeds.owners))
        known = seeds.ids[order] >= 0
        return Queries(
            table, seeds._replace(ids=seeds.ids[order]).keep(known), positions[order][known].astype(np.int32)
        )

    @staticmethod
    def single(corpus: Corpus, uris: Sequence[str], title: str | None = None, length: int | None = None) -> "Queries":
        """One playlist that starts with these tracks."""
        ids = corpus.track_ids(pl.Series(uris, dtype=pl.String))
        playlist = pl.DataFrame({"pid": [0], "title": pl.Series([title], dtype=pl.String), "length": [length]})
        return Queries.of(playlist, Rows.of([len(ids)], ids, len(corpus.track_counts)), np.arange(len(ids)))

    def __len__(self) -> int:
        return len(self.playlists)

    @cached_property
    def seed_sets(self) -> Rows:
        return self.seeds.distinct()

    @property
    def titles(self) -> pl.Series:
        return self.playlists["title"]

    @property
    def titled(self) -> Flags:
        return self.titles.is_not_null().to_numpy()

    def take(self, rows: Ints) -> "Queries":
        return Queries(self.playlists[rows], self.seeds.take(rows), self.positions[self.seeds.offsets(rows)])

    def shard(self, name: str) -> "Queries":
        """The part of the queries that a name such as `2-of-8` stands for."""
        number, count = map(int, name.split("-of-"))
        return self.take(np.array_split(np.arange(len(self)), count)[number - 1])

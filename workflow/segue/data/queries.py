"""Partial playlists to continue: the challenge set, a local sample, or a user's own."""

import logging
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
import polars as pl

from segue.data.corpus import Corpus
from segue.data.rows import Flags, Ints, Rows
from segue.errors import InputError

log = logging.getLogger(__name__)

COLUMNS = pl.Schema(
    {"pid": pl.Int64, "title": pl.String, "length": pl.Int32, "given": pl.Int32, "scattered": pl.Boolean}
)


@dataclass(frozen=True)
class Queries:
    """`seeds` holds each query's known tracks in playlist order, and `positions` lies beside its ids.

    `playlists` has a row for each query: its `pid`; its `title` and declared `length`, either of
    which may be null; how many seeds were `given`, unknown ones included; and whether they are
    `scattered` over the playlist rather than its first tracks. `catalogue` names the tracks that
    the ids stand for, as in the corpus's origin.
    """

    playlists: pl.DataFrame
    seeds: Rows
    positions: Ints
    catalogue: str | None = None

    ADDED_LATER = ("catalogue",)

    def __post_init__(self) -> None:
        self.seeds.check("the queries' seeds")
        if len(self.playlists) != self.seeds.height or len(self.positions) != len(self.seeds.ids):
            raise InputError("queries need one row of seeds for each playlist, and one position for each seed")
        if np.min(self.positions, initial=0) < 0:
            raise InputError("a seed's position cannot be below 0")

    @staticmethod
    def of(playlists: pl.DataFrame, seeds: Rows, positions: Ints, corpus: Corpus | None = None) -> "Queries":
        """From `pid`, `title` and `length`, and seeds in the ids of `corpus`, in which -1 marks an unknown track."""
        scattered = seeds.sums(positions >= seeds.lengths[seeds.owners]) > 0
        table = playlists.with_columns(given=seeds.lengths, scattered=scattered).select(COLUMNS.names()).cast(COLUMNS)
        table = table.with_columns(title=pl.when(pl.col("title").str.strip_chars() != "").then("title"))
        order = np.lexsort((positions, seeds.owners))
        known = seeds.ids[order] >= 0
        seeds = seeds._replace(ids=seeds.ids[order]).keep(known)
        catalogue = corpus.origin.catalogue if corpus else None
        return Queries(table, seeds, positions[order][known].astype(np.int32), catalogue)

    @staticmethod
    def single(corpus: Corpus, uris: Sequence[str], title: str | None = None, length: int | None = None) -> "Queries":
        """One playlist that starts with these tracks."""
        if isinstance(uris, str):
            raise InputError(f"give the tracks as a list, such as [{uris!r}]")
        ids = corpus.track_ids(pl.Series(list(map(str, uris)), dtype=pl.String))
        playlist = pl.DataFrame({"pid": [0], "title": pl.Series([title], dtype=pl.String), "length": [length]})
        return Queries.of(playlist, Rows.of([len(ids)], ids, len(corpus.track_counts)), np.arange(len(ids)), corpus)

    def check_made_for(self, corpus: Corpus) -> None:
        if self.seeds.width != len(corpus.track_counts) or self.catalogue not in (None, corpus.origin.catalogue):
            raise InputError(
                "these queries were made for another corpus, whose track numbers mean other tracks; "
                "make them from this model's corpus, as in Queries.single(model.corpus, uris)"
            )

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
        positions = self.positions[self.seeds.offsets(rows)]
        return replace(self, playlists=self.playlists[rows], seeds=self.seeds.take(rows), positions=positions)

    def batches(self, size: int) -> Iterator["Queries"]:
        return (self.take(np.arange(start, min(start + size, len(self)))) for start in range(0, len(self), size))

    def shard(self, name: str) -> "Queries":
        """The part of the queries that a name such as `2-of-8` stands for."""
        number, count = map(int, name.split("-of-"))
        return self.take(np.array_split(np.arange(len(self)), count)[number - 1])


def warn_of_unknown(seeds: Rows) -> None:
    """Count the seeds that -1 marks."""
    if unknown := np.count_nonzero(seeds.ids < 0):
        emptied = np.count_nonzero((seeds.lengths > 0) & (seeds.sums(seeds.ids >= 0) == 0))
        message = "%d of %d seed tracks are not in the corpus and are skipped; %d playlists have none left"
        log.warning(message, unknown, len(seeds.ids), emptied)

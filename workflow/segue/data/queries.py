"""Partial playlists to continue: the challenge set, a local sample, or a user's own."""

import logging
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
import polars as pl

from segue.data.corpus import Corpus
from segue.data.letters import Letters
from segue.data.rows import Flags, Ints, Rows
from segue.errors import InputError

log = logging.getLogger(__name__)

COLUMNS = pl.Schema(
    {"pid": pl.Int64, "title": pl.String, "length": pl.Int32, "given": pl.Int32, "scattered": pl.Boolean}
)
TITLE_OR_NULL = pl.when(pl.col("title").str.strip_chars() != "").then("title")


@dataclass(frozen=True)
class Queries:
    """`seeds` holds each query's known tracks in playlist order, and `positions` lies beside its ids.

    `playlists` has a row for each query: its `pid`; its `title` and declared `length`, either of
    which may be null; how many seeds were `given`, unknown ones included; and whether they are
    `scattered` over the playlist rather than its first tracks. `catalogue` names the tracks that
    the ids stand for, as in the corpus's origin.

    The rest is optional. `artist_seeds` holds the corpus's artist of each given song that the corpus
    lacks, in playlist order, with `artist_positions` beside its ids. `own_playlists` has each query's
    own row in the corpus, or -1; that row is no neighbour of it. `allowed` has a flag for each track,
    and is a hint: a method may leave the others out, and the rules enforce it.
    """

    playlists: pl.DataFrame
    seeds: Rows
    positions: Ints
    catalogue: str | None = None
    artist_seeds: Rows | None = None
    artist_positions: Ints | None = None
    own_playlists: Ints | None = None
    allowed: Flags | None = None

    ADDED_LATER = ("catalogue", "artist_seeds", "artist_positions", "own_playlists", "allowed")

    def __post_init__(self) -> None:
        self.seeds.check("the queries' seeds")
        if len(self.playlists) != self.seeds.height or len(self.positions) != len(self.seeds.ids):
            raise InputError("queries need one row of seeds for each playlist, and one position for each seed")
        if np.min(self.positions, initial=0) < 0:
            raise InputError("a seed's position cannot be below 0")
        self._check_artists()
        own = self.own_playlists
        if own is not None and (own.shape != (len(self),) or own.dtype.kind != "i" or np.min(own, initial=0) < -1):
            raise InputError("own_playlists needs a row of the corpus, or -1, for each query")
        if self.allowed is not None and (self.allowed.shape != (self.seeds.width,) or self.allowed.dtype != np.bool_):
            raise InputError("allowed needs a flag for each track of the corpus")

    def _check_artists(self) -> None:
        artists, positions = self.artist_seeds, self.artist_positions
        if artists is None and positions is None:
            return
        if artists is None or positions is None or artists.height != len(self) or len(positions) != len(artists.ids):
            raise InputError("queries need one row of artist seeds for each playlist, and one position for each")
        artists.check("the queries' artist seeds")
        if np.min(positions, initial=0) < 0:
            raise InputError("an artist seed's position cannot be below 0")

    @staticmethod
    def of(
        playlists: pl.DataFrame, seeds: Rows, positions: Ints, corpus: Corpus | None = None, artists: Ints | None = None
    ) -> Queries:
        """From `pid`, `title` and `length`, and seeds in the ids of `corpus`, in which -1 marks an unknown track.

        `artists` lies beside the seeds' ids, and has the corpus's artist of an unknown track, or -1.
        """
        scattered = seeds.sums(positions >= seeds.lengths[seeds.owners]) > 0
        table = playlists.with_columns(given=seeds.lengths, scattered=scattered).select(COLUMNS.names()).cast(COLUMNS)
        table = table.with_columns(TITLE_OR_NULL)
        # Sorting a million playlists that are in order would take gigabytes.
        in_order = np.array_equal(positions, seeds.places)
        order: slice | Ints = slice(None) if in_order else np.lexsort((positions, seeds.owners))
        known = seeds.ids[order] >= 0
        seeds, positions = seeds._replace(ids=seeds.ids[order]), positions[order].astype(np.int32)
        queries = Queries(table, seeds.keep(known), positions[known], corpus.origin.catalogue if corpus else None)
        if corpus is None or artists is None or not (credited := ~known & (artists[order] >= 0)).any():
            return queries
        artist_seeds = Rows.of(seeds.lengths, artists[order], corpus.artist_count).keep(credited)
        return replace(queries, artist_seeds=artist_seeds, artist_positions=positions[credited])

    @staticmethod
    def single(corpus: Corpus, uris: Sequence[str], title: str | None = None, length: int | None = None) -> Queries:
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
        if self.artist_seeds is not None and self.artist_seeds.width != corpus.artist_count:
            raise InputError(f"the queries' artist seeds must be as wide as the corpus's {corpus.artist_count} artists")
        if self.own_playlists is not None and np.max(self.own_playlists, initial=0) >= corpus.size:
            raise InputError(f"own_playlists names a row past the corpus's {corpus.size} playlists")

    def __len__(self) -> int:
        return len(self.playlists)

    @cached_property
    def title_letters(self) -> Letters:
        return Letters.of(self.titles)

    @cached_property
    def seed_sets(self) -> Rows:
        return self.seeds.distinct()

    @property
    def titles(self) -> pl.Series:
        return self.playlists["title"]

    @property
    def titled(self) -> Flags:
        return self.titles.is_not_null().to_numpy()

    def take(self, rows: Ints) -> Queries:
        artists, artist_positions = self.artist_seeds, self.artist_positions
        if artists is not None and artist_positions is not None:
            artists, artist_positions = artists.take(rows), artist_positions[artists.offsets(rows)]
        return replace(
            self,
            playlists=self.playlists[rows],
            seeds=self.seeds.take(rows),
            positions=self.positions[self.seeds.offsets(rows)],
            artist_seeds=artists,
            artist_positions=artist_positions,
            own_playlists=None if self.own_playlists is None else self.own_playlists[rows],
        )

    def seeds_and_artists(self) -> tuple[Rows, Ints]:
        """Seeds and artist seeds together in playlist order, with their positions. Artists' ids follow the tracks'."""
        seeds, artists = self.seeds, self.artist_seeds
        if artists is None or self.artist_positions is None:
            return seeds, self.positions
        positions = np.concatenate([self.positions, self.artist_positions])
        order = np.lexsort((positions, np.concatenate([seeds.owners, artists.owners])))
        ids = np.concatenate([seeds.ids, artists.ids + seeds.width])[order]
        return Rows.of(seeds.lengths + artists.lengths, ids, seeds.width + artists.width), positions[order]

    def own_rows(self, playlists: int) -> Rows | None:
        """`own_playlists` as `top_product` excludes them from so many playlists."""
        own = self.own_playlists
        return None if own is None else Rows.of(own >= 0, own[own >= 0], playlists)

    def batches(self, size: int) -> Iterator[Queries]:
        return (self.take(np.arange(start, min(start + size, len(self)))) for start in range(0, len(self), size))

    def shard(self, name: str) -> Queries:
        """The part of the queries that a name such as `2-of-8` stands for."""
        return self.take(shard_rows(len(self), name))


def shard_rows(size: int, name: str) -> Ints:
    number, count = map(int, name.split("-of-"))
    return np.array_split(np.arange(size), count)[number - 1]


def warn_of_unknown(seeds: Rows) -> None:
    """Count the seeds that -1 marks."""
    if unknown := np.count_nonzero(seeds.ids < 0):
        emptied = np.count_nonzero((seeds.lengths > 0) & (seeds.sums(seeds.ids >= 0) == 0))
        message = "%d of %d seed tracks are not in the corpus and are skipped; %d playlists have none left"
        log.warning(message, unknown, len(seeds.ids), emptied)

"""Playlists to recommend for, with the ids that their owner knows them by."""

from dataclasses import dataclass

import numpy as np
import polars as pl

from segue.data.corpus import Corpus
from segue.data.queries import COLUMNS, TITLE_OR_NULL, Queries, shard_rows
from segue.data.rows import Ints, Rows


@dataclass(frozen=True)
class QueryTable:
    """`ids` has the column playlist_id, with a row for each query."""

    ids: pl.DataFrame
    queries: Queries

    @staticmethod
    def of(ids: pl.Series, titles: pl.Series, seeds: Rows, corpus: Corpus, artists: Ints | None = None) -> QueryTable:
        facts = pl.DataFrame({"pid": np.arange(len(ids)), "title": titles, "length": None})
        return QueryTable(ids.to_frame("playlist_id"), Queries.of(facts, seeds, seeds.places, corpus, artists))

    @staticmethod
    def of_corpus(corpus: Corpus) -> QueryTable:
        """Its own playlists, whose entries are not copied."""
        seeds, rows = corpus.sequences, np.arange(corpus.size, dtype=np.int32)
        facts = {"pid": rows, "title": corpus.titles, "length": None, "given": seeds.lengths, "scattered": False}
        table = pl.DataFrame(facts).cast(COLUMNS).with_columns(TITLE_OR_NULL)
        queries = Queries(table, seeds, seeds.places, corpus.origin.catalogue, own_playlists=rows)
        return QueryTable(corpus.own_playlist_ids.to_frame(), queries)

    def batches(self, size: int, shard: str) -> list[Ints]:
        """The rows of a shard. An empty one has one empty batch, so that its table still has columns."""
        rows = shard_rows(len(self.ids), shard)
        return np.split(rows, range(size, len(rows), size))

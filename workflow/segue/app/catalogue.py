"""A corpus's tracks and playlists as people know them: by name."""

from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path

import numpy as np
import polars as pl

from segue.app.search import Search
from segue.data.corpus import Corpus, column, numbers
from segue.data.rows import Ints, Rows
from segue.data.summaries import commonest_artists


@dataclass(frozen=True)
class Catalogue:
    """It keeps the names in memory, where looking up a few costs no scan."""

    corpus: Corpus

    @staticmethod
    def load(folder: Path) -> "Catalogue":
        corpus = Corpus.load(folder)
        wanted = corpus.tracks, corpus.artists.drop("uri"), corpus.albums.drop("uri")
        tracks, artists, albums = (table.lazy() for table in pl.collect_all(wanted))
        return Catalogue(replace(corpus, tracks=tracks, artists=artists, albums=albums))

    def tracks(self, tracks: Ints) -> pl.DataFrame:
        """The columns uri, name, artist and album."""
        rows = self.corpus.tracks.collect()[tracks]
        artists, albums = column(self.corpus.artists, "name"), column(self.corpus.albums, "name")
        return rows.select("uri", "name", artist=artists.gather(rows["artist"]), album=albums.gather(rows["album"]))

    def playlists(self, playlists: Ints) -> pl.DataFrame:
        """The columns id, pid, title, followers, length and artists, which names the commonest."""
        sequences = self.sequences(playlists)
        artists = commonest_artists(sequences, self.tracks(sequences.ids)["artist"])
        rows = self._playlists[playlists].with_columns(artists=artists)
        return rows.select(pl.col("playlist").alias("id"), "pid", "title", "followers", "length", "artists")

    def sequences(self, playlists: Ints) -> Rows:
        """These playlists' tracks. Entries are sorted by playlist, so little of their file is read."""
        distinct, places = np.unique(playlists, return_inverse=True)
        entries = self.corpus.entries.filter(pl.col("playlist").is_in(distinct.tolist()))
        lengths = self.corpus.playlist_lengths[distinct]
        return Rows.of(lengths, numbers(entries, "track"), len(self.corpus.track_counts)).take(places)

    @cached_property
    def track_search(self) -> Search:
        tracks = self.tracks(np.arange(len(self.corpus.track_counts)))
        texts = tracks.select(_joined(pl.coalesce("name", "uri"), pl.col("artist"))).to_series()
        return Search.of(texts, self.corpus.track_counts)

    @cached_property
    def playlist_search(self) -> Search:
        texts = self._playlists.select(_joined(pl.col("title"), pl.col("pid"))).to_series()
        return Search.of(texts, numbers(self._playlists.lazy(), "followers"))

    @cached_property
    def _playlists(self) -> pl.DataFrame:
        return self.corpus.playlists.collect()


def _joined(*texts: pl.Expr) -> pl.Expr:
    return pl.concat_str(texts, separator=" ", ignore_nulls=True)

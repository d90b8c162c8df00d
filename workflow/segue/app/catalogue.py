"""A corpus's tracks and playlists as people know them: by name."""

from dataclasses import dataclass, replace
from functools import cached_property, partial
from pathlib import Path

import numpy as np
import polars as pl

from segue.app.search import Search
from segue.data.corpus import Corpus, column, numbers
from segue.data.queries import Queries
from segue.data.query_table import QueryTable
from segue.data.rows import Ints, Rows
from segue.data.summaries import commonest_artists
from segue.errors import InputError
from segue.text import name_key, song_key


class NoSuchPlaylistError(InputError):
    pass


@dataclass(frozen=True)
class Catalogue:
    """It keeps the names in memory, where looking up a few costs no scan."""

    corpus: Corpus

    @staticmethod
    def load(folder: Path) -> Catalogue:
        corpus = Corpus.load(folder)
        wanted = corpus.tracks, corpus.artists.drop("uri"), corpus.albums.drop("uri")
        tracks, artists, albums = (table.lazy() for table in pl.collect_all(wanted))
        return Catalogue(replace(corpus, tracks=tracks, artists=artists, albums=albums))

    def tracks(self, tracks: Ints) -> pl.DataFrame:
        """The columns uri, name, artist and album."""
        rows = self.corpus.tracks.collect()[tracks]
        artists, albums = column(self.corpus.artists, "name"), column(self.corpus.albums, "name")
        return rows.select("uri", "name", artist=artists.gather(rows["artist"]), album=albums.gather(rows["album"]))

    def artist_names(self, artists: list[int]) -> pl.Series:
        """Null for -1."""
        return column(self.corpus.artists, "name").gather(pl.Series(artists, dtype=pl.Int64).replace(-1, None))

    def playlists(self, playlists: Ints) -> pl.DataFrame:
        """The columns id, pid, title, followers, length and artists, which names the commonest."""
        sequences = self.sequences(playlists)
        artists = commonest_artists(sequences, self.tracks(sequences.ids)["artist"])
        rows = self._playlists[playlists].with_columns(artists=artists)
        return rows.select(pl.col("playlist").alias("id"), "pid", "title", "followers", "length", "artists")

    def own_query(self, playlist_id: str) -> Queries:
        """The playlist that has this id in the user's data, as `recommend` asks for it."""
        rows = (self._playlists["pid"] == playlist_id).arg_true().to_numpy().astype(np.int32)
        if not len(rows):
            raise NoSuchPlaylistError(f"there is no playlist with the id {playlist_id[:80]!r}")
        playlist = self._playlists[rows]
        table = QueryTable.of(playlist["pid"], playlist["title"], self.sequences(rows), self.corpus)
        return replace(table.queries, own_playlists=rows)

    def sequences(self, playlists: Ints) -> Rows:
        """These playlists' tracks. Entries are sorted by playlist, so little of their file is read."""
        distinct, places = np.unique(playlists, return_inverse=True)
        entries = self.corpus.entries.filter(pl.col("playlist").is_in(distinct.tolist()))
        lengths = self.corpus.playlist_lengths[distinct]
        return Rows.of(lengths, numbers(entries, "track"), len(self.corpus.track_counts)).take(places)

    @cached_property
    def track_search(self) -> Search:
        tracks = self.tracks(np.arange(len(self.corpus.track_counts)))
        titles = tracks["name"].fill_null(tracks["uri"])
        return Search.of(titles, tracks["artist"], self.corpus.track_counts, partial(song_key, subtitles=False))

    @cached_property
    def playlist_search(self) -> Search:
        playlists = self._playlists
        return Search.of(playlists["title"], playlists["pid"], numbers(playlists.lazy(), "followers"), name_key)

    @cached_property
    def _playlists(self) -> pl.DataFrame:
        return self.corpus.playlists.collect()

"""The playlists that methods learn from, whatever their source."""

import hashlib
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path

import numpy as np
import polars as pl

from segue.data import store
from segue.data.rows import Flags, Floats, Ints, Rows
from segue.data.store import Origin

TABLES = ("playlists", "entries", "tracks", "artists", "albums")


@dataclass(frozen=True)
class Corpus:
    """Five tables, read only when used. A row's number is its id; what a source lacks is null.

    playlists: playlist, pid, title, followers, modified_at, length
    entries:   playlist, position, track (sorted by playlist and position)
    tracks:    track, uri, name, artist, album, duration_ms, playlists (how many hold it)
    artists:   artist, uri, name
    albums:    album, uri, name
    """

    playlists: pl.LazyFrame
    entries: pl.LazyFrame
    tracks: pl.LazyFrame
    artists: pl.LazyFrame
    albums: pl.LazyFrame
    origin: Origin

    @staticmethod
    def load(folder: Path) -> "Corpus":
        origin = store.origin_of(folder)
        tables = {name: pl.scan_parquet(folder / f"{name}.parquet", glob=False) for name in TABLES}
        return Corpus(**tables, origin=origin)

    def save(self, folder: Path) -> None:
        folder.mkdir(parents=True, exist_ok=True)
        for name in TABLES:
            getattr(self, name).sink_parquet(folder / f"{name}.parquet")
        store.write_manifest(folder, self.origin)

    @cached_property
    def sequences(self) -> Rows:
        """Each playlist's tracks in order, repeats included."""
        return Rows.of(self.playlist_lengths, numbers(self.entries, "track"), len(self.track_counts))

    @cached_property
    def playlist_tracks(self) -> Rows:
        """Each playlist's set of tracks."""
        return self.sequences.distinct()

    @cached_property
    def playlist_lengths(self) -> Ints:
        return numbers(self.playlists, "length")

    @property
    def size(self) -> int:
        return len(self.playlist_lengths)

    @cached_property
    def titles(self) -> pl.Series:
        return column(self.playlists, "title")

    @cached_property
    def track_uris(self) -> pl.Series:
        return column(self.tracks, "uri")

    @cached_property
    def track_counts(self) -> Ints:
        """How many playlists hold each track. One that none holds is cold, and is never ranked."""
        return numbers(self.tracks, "playlists")

    @cached_property
    def chart(self) -> Ints:
        """The warm tracks, from the one in most playlists down."""
        counts = self.track_counts
        return np.argsort(-counts.astype(np.int64), kind="stable")[: np.count_nonzero(counts)].astype(np.int32)

    @cached_property
    def track_artists(self) -> Ints:
        """Each track's artist, or -1."""
        return numbers(self.tracks, "artist", missing=-1)

    @cached_property
    def track_albums(self) -> Ints:
        """Each track's album, or -1."""
        return numbers(self.tracks, "album", missing=-1)

    @cached_property
    def idf(self) -> Floats:
        """ln(playlists / playlists with the track), and 0 for a cold track."""
        counts = self.track_counts
        return np.where(counts > 0, np.log(max(self.size, 1) / np.maximum(counts, 1)), 0).astype(np.float32)

    def track_ids(self, uris: pl.Series) -> Ints:
        """The id of each URI, or -1."""
        known = self.tracks.select("uri", "track")
        found = pl.LazyFrame({"uri": uris.cast(pl.String)}).join(known, "uri", "left", maintain_order="left")
        return numbers(found, "track", missing=-1)

    def describe_tracks(self, tracks: Ints) -> pl.DataFrame:
        """The columns track, uri, name, artist and album of these tracks, all but the first as text."""
        table = pl.LazyFrame({"track": tracks.astype(np.int32)}).join(
            self.tracks, "track", "left", maintain_order="left"
        )
        for kind, names in (("artist", self.artists), ("album", self.albums)):
            table = table.join(names.select(kind, label="name"), kind, "left", maintain_order="left")
            table = table.drop(kind).rename({"label": kind})
        return table.select("track", "uri", "name", "artist", "album").collect()

    def with_sequences(self, playlists: pl.LazyFrame, sequences: Rows) -> "Corpus":
        """Other playlists, one for each row of `sequences`, over the same track ids."""
        entries = {"playlist": sequences.owners, "position": sequences.places, "track": sequences.ids}
        table = playlists.collect().with_columns(
            playlist=pl.Series(np.arange(sequences.height, dtype=np.int32)),
            length=pl.Series(sequences.lengths.astype(np.int32)),
        )
        content = hashlib.sha256(sequences.starts.data)
        content.update(sequences.ids.data)
        return replace(
            self,
            playlists=table.lazy().select("playlist", pl.exclude("playlist")),
            entries=pl.LazyFrame(entries),
            tracks=self.tracks.collect().with_columns(playlists=sequences.distinct().column_counts()).lazy(),
            origin=self.origin._replace(corpus=content.hexdigest()[:20]),
        )

    def only(self, wanted: Flags) -> "Corpus":
        """The playlists that `wanted` marks, renumbered, on the same track ids."""
        sequences = self.sequences
        kept = Rows.of(sequences.lengths[wanted], sequences.ids[wanted.repeat(sequences.lengths)], sequences.width)
        return self.with_sequences(self.playlists.collect().filter(wanted).lazy(), kept)

    def without(self, playlists: Ints) -> "Corpus":
        """A training corpus that knows nothing of these playlists, nor of any copy of them."""
        return self.only(~np.isin(self.signatures, self.signatures[playlists]))

    @cached_property
    def signatures(self) -> Ints:
        """A number that playlists share when they hold the same set of tracks."""
        sets = self.playlist_tracks
        marks = np.random.default_rng(0).integers(0, 2**64, sets.width, dtype=np.uint64)
        totals = np.zeros(len(sets.ids) + 1, np.uint64)
        np.cumsum(marks[sets.ids], out=totals[1:])
        return np.diff(totals[sets.starts])


def column(table: pl.LazyFrame, name: str) -> pl.Series:
    return table.select(name).collect().to_series()


def numbers(table: pl.LazyFrame, name: str, missing: int = 0) -> Ints:
    return column(table, name).fill_null(missing).to_numpy(writable=True)

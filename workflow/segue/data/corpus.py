"""The playlists that methods learn from, whatever their source."""

import hashlib
from collections.abc import Iterable
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path

import numpy as np
import polars as pl

from segue.data import store
from segue.data.ids import IdTypes, restored
from segue.data.rows import Flags, Floats, Ints, Rows
from segue.data.songs import song_numbers
from segue.data.store import Origin

TABLES = ("playlists", "entries", "tracks", "artists", "albums")
# Corpora that were stored before these columns existed open with them empty.
LATER_COLUMNS = {"entries": pl.lit(None, pl.Int64).alias("added_at"), "tracks": pl.lit(None, pl.String).alias("own_id")}
# Columns of the tracks that a corpus's identity leaves out, since the others settle what methods learn.
UNHASHED = ("own_id", "song")


@dataclass(frozen=True)
class Corpus:
    """Five tables, read only when used. A row's number is its id; what a source lacks is null.

    playlists: playlist, pid, title, followers, modified_at, length
    entries:   playlist, position, track, added_at (sorted by playlist and position)
    tracks:    track, uri, name, artist, album, duration_ms, own_id, song, playlists (how many hold it),
               and `new` if the source had a catalogue
    artists:   artist, uri, name
    albums:    album, uri, name

    Dates are Unix seconds. `own_id` is the source's spelling of a track's id, where that is not `uri`.
    """

    playlists: pl.LazyFrame
    entries: pl.LazyFrame
    tracks: pl.LazyFrame
    artists: pl.LazyFrame
    albums: pl.LazyFrame
    origin: Origin
    id_types: IdTypes = IdTypes()  # noqa: RUF009

    @staticmethod
    def load(folder: Path) -> Corpus:
        origin = store.origin_of(folder)
        tables = {name: store.scan_table(folder / f"{name}.parquet") for name in TABLES}
        for name, empty in LATER_COLUMNS.items():
            if empty.meta.output_name() not in tables[name].collect_schema():
                tables[name] = tables[name].with_columns(empty)
        return Corpus(**tables, origin=origin, id_types=IdTypes(**store.read_manifest(folder).get("id_types", {})))

    def save(self, folder: Path) -> None:
        folder.mkdir(parents=True, exist_ok=True)
        for name in TABLES:
            getattr(self, name).sink_parquet(folder / f"{name}.parquet")
        store.write_manifest(folder, self.origin, id_types=self.id_types._asdict())

    @cached_property
    def sequences(self) -> Rows:
        """Each playlist's tracks in order, repeats included."""
        return Rows.of(self.playlist_lengths, numbers(self.entries, "track"), len(self.track_counts))

    @property
    def added_at(self) -> pl.Series | None:
        """When each entry of `sequences` was added, unless no entry has a date."""
        dated = self.entries.select(pl.col("added_at").count()).collect().item()
        return column(self.entries, "added_at") if dated else None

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
    def own_playlist_ids(self) -> pl.Series:
        """Each playlist's id as the source gave it, in the source's type."""
        return restored(column(self.playlists, "pid"), self.id_types.playlist).alias("playlist_id")

    @cached_property
    def own_track_ids(self) -> pl.Series:
        """Each track's id as the source gave it, in the source's type."""
        ids = self.tracks.select(track_id=pl.coalesce("own_id", "uri"))
        return restored(column(ids, "track_id"), self.id_types.track)

    @cached_property
    def track_counts(self) -> Ints:
        """How many playlists hold each track. One that none holds is cold, and is ranked only if it is new."""
        return numbers(self.tracks, "playlists")

    @cached_property
    def new_tracks(self) -> Flags:
        """The catalogue's tracks that no playlist of the source holds. Holding playlists out adds none."""
        if "new" not in self.tracks.collect_schema():
            return np.zeros(len(self.track_counts), np.bool_)
        return column(self.tracks, "new").to_numpy(writable=True)

    @cached_property
    def track_songs(self) -> Ints:
        """A track's number, which the releases and versions of one song share. Older corpora did not store it."""
        stored = "song" in self.tracks.collect_schema()
        return numbers(self.tracks if stored else self.tracks.select(song_numbers()), "song")

    @cached_property
    def artist_count(self) -> int:
        return int(self.track_artists.max()) + 1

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

    def with_sequences(self, playlists: pl.LazyFrame, sequences: Rows, added_at: pl.Series | None = None) -> Corpus:
        """Other playlists, one for each row of `sequences`, over the same track ids."""
        entries = {"playlist": sequences.owners, "position": sequences.places, "track": sequences.ids}
        table = playlists.collect().with_columns(
            playlist=pl.Series(np.arange(sequences.height, dtype=np.int32)),
            length=pl.Series(sequences.lengths.astype(np.int32)),
        )
        tracks = self.tracks.collect().with_columns(playlists=sequences.distinct().column_counts())
        hashed = tracks.drop(UNHASHED, strict=False)
        facts = [table.drop("playlist"), hashed, self.artists.collect(), self.albums.collect()]
        dates = [added_at.alias("added_at")] if added_at is not None and added_at.count() else []
        identity = _digest([pl.Series(sequences.ids), *dates, *(fact for each in facts for fact in each)])
        return replace(
            self,
            playlists=table.lazy().select("playlist", pl.exclude("playlist")),
            entries=pl.LazyFrame(entries).with_columns(dates[0] if dates else LATER_COLUMNS["entries"]),
            tracks=tracks.lazy(),
            origin=self.origin._replace(corpus=identity),
        )

    def only(self, wanted: Flags) -> Corpus:
        """The playlists that `wanted` marks, renumbered, on the same track ids."""
        sequences, dates = self.sequences, self.added_at
        entries = wanted.repeat(sequences.lengths)
        kept = Rows.of(sequences.lengths[wanted], sequences.ids[entries], sequences.width)
        playlists = self.playlists.collect().filter(wanted).lazy()
        return self.with_sequences(playlists, kept, None if dates is None else dates.filter(pl.Series(entries)))

    def without(self, playlists: Ints) -> Corpus:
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


def _digest(columns: Iterable[pl.Series]) -> str:
    """A hash of the columns' values. Polars' own hashes differ from version to version."""
    content = hashlib.sha256()
    for values in columns:
        content.update(f"{values.name}:{len(values)}:{values.null_count()}".encode())
        if values.has_nulls():
            content.update(np.packbits(values.is_null().to_numpy()).data)
        known = values.drop_nulls()
        if known.dtype.is_numeric():
            content.update(known.to_numpy().data)
        else:
            content.update(known.cast(pl.String).str.join("\0").cast(pl.Binary).item())
    return content.hexdigest()[:20]


def column(table: pl.LazyFrame, name: str) -> pl.Series:
    return table.select(name).collect().to_series()


def numbers(table: pl.LazyFrame, name: str, missing: int = 0) -> Ints:
    return column(table, name).fill_null(missing).to_numpy(writable=True)

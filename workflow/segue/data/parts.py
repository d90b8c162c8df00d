"""From what a source read to a corpus. Every source yields parts, and only this module gives ids."""

import hashlib
from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np
import polars as pl

from segue.data.catalogues import with_catalogue
from segue.data.corpus import Corpus
from segue.data.ids import IdTypes, restored
from segue.data.rows import Ints, Rows
from segue.data.songs import song_numbers
from segue.data.store import Origin
from segue.errors import InputError

PLAYLIST_COLUMNS = pl.Schema(
    {
        "pid": pl.String,
        "title": pl.String,
        "followers": pl.Int64,
        "modified_at": pl.Int64,
        "file": pl.String,
        "synthetic": pl.Boolean,
    }
)
TRACK_COLUMNS = pl.Schema(
    dict.fromkeys(["track_uri", "track_name", "artist_uri", "artist_name", "album_uri", "album_name"], pl.String)
    | {"duration_ms": pl.Int64}
)
# `own_id` is the source's spelling of an id that it did not give as `track_uri`.
KEPT_TRACK_COLUMNS = pl.Schema([*TRACK_COLUMNS.items(), ("own_id", pl.String())])


@dataclass(frozen=True)
class Part:
    """Some playlists, with `sequences` over the rows of the part's own table of distinct tracks.

    `added_at` lies beside the sequences' ids, in Unix seconds. It and `id_types` come from tables, which are one
    part and so are never saved.
    """

    playlists: pl.DataFrame
    tracks: pl.DataFrame
    sequences: Rows
    added_at: pl.Series | None = None
    id_types: IdTypes = IdTypes()  # noqa: RUF009

    @property
    def own_playlist_ids(self) -> pl.Series:
        """Each playlist's id as the source gave it, in the source's type."""
        return restored(self.playlists["pid"], self.id_types.playlist).alias("playlist_id")

    @staticmethod
    def of(playlists: pl.DataFrame, tracks: pl.DataFrame, lengths: Ints, uris: pl.Series) -> Part:
        """`uris` lists the playlists' entries in order, `lengths` of them for each.

        Of the columns above only `pid` and `track_uri` are needed. A track may have several rows
        in `tracks`: the first value of each column counts.
        """
        tracks = _conform(tracks, KEPT_TRACK_COLUMNS)
        if tracks["track_uri"].n_unique() < len(tracks):
            tracks = tracks.group_by("track_uri", maintain_order=True).agg(pl.all().first(ignore_nulls=True))
        sequences = Rows.of(lengths, _rows_of(uris, tracks["track_uri"]), len(tracks))
        return Part(_conform(playlists, PLAYLIST_COLUMNS), tracks, sequences)

    @staticmethod
    def load(folder: Path) -> Part:
        playlists, tracks, entries = (
            pl.read_parquet(folder / f"{name}.parquet", glob=False) for name in ("playlists", "tracks", "entries")
        )
        sequences = Rows.of(playlists["length"].to_numpy(), entries["track"].to_numpy(), len(tracks))
        return Part(playlists.drop("length"), tracks, sequences)

    def save(self, folder: Path) -> None:
        folder.mkdir(parents=True, exist_ok=True)
        self.playlists.with_columns(length=self.sequences.lengths).write_parquet(folder / "playlists.parquet")
        self.tracks.write_parquet(folder / "tracks.parquet", compression="lz4", statistics=False)
        pl.DataFrame({"track": self.sequences.ids}).write_parquet(folder / "entries.parquet", compression="lz4")


def assemble(parts: Sequence[Part | Path], listed: pl.DataFrame | None = None) -> Corpus:
    """One corpus of all parts. Playlists are numbered by pid and the rest by URI, whatever their order.

    `listed` is a catalogue, in the form of a part's tracks. It adds tracks, and facts that the playlists lack.
    """
    tracks = pl.DataFrame(schema=KEPT_TRACK_COLUMNS)
    headers, lengths, entries = [], [], []
    # One part at a time: together they repeat the popular tracks' text dozens of times.
    for stored in parts:
        part = Part.load(stored) if isinstance(stored, Path) else stored
        new = part.tracks.join(tracks.select("track_uri"), "track_uri", "anti", maintain_order="left")
        tracks = pl.concat([tracks, pl.DataFrame(new.to_arrow())])
        headers.append(part.playlists)
        lengths.append(part.sequences.lengths)
        entries.append(_rows_of(part.tracks["track_uri"], tracks["track_uri"])[part.sequences.ids])
    # Only a table has these, and it is one part.
    added_at, id_types = part.added_at, part.id_types
    playlists = pl.concat(headers).with_row_index("row")
    _refuse_repeated_pids(playlists)
    if not len(tracks):
        raise InputError("the playlists hold no tracks")
    if listed is not None:
        tracks = with_catalogue(tracks, listed)

    playlists = playlists.sort(pl.col("pid").str.to_integer(strict=False), "pid")
    by_uri = tracks["track_uri"].arg_sort().to_numpy()
    ids = np.argsort(by_uri).astype(np.int32)[np.concatenate(entries)]
    sequences = Rows.of(np.concatenate(lengths), ids, len(tracks))
    del entries, ids
    if not playlists["row"].is_sorted():
        order = playlists["row"].to_numpy().astype(np.int64)
        added_at = None if added_at is None else added_at.gather(sequences.offsets(order))
        sequences = sequences.take(order)
    catalogue = replace(_catalogue(tracks[by_uri], playlists["synthetic"].any()), id_types=id_types)
    return catalogue.with_sequences(playlists.drop("row", "file", "synthetic").lazy(), sequences, added_at)


def _catalogue(tracks: pl.DataFrame, synthetic: bool) -> Corpus:
    groups = {}
    for kind in ("artist", "album"):
        # A source with names alone still says which tracks belong together.
        name = pl.col(f"{kind}_name")
        if kind == "album":
            name = pl.when(name.is_not_null()).then(
                pl.concat_str("artist_name", name, separator=" / ", ignore_nulls=True)
            )
        named = tracks.select(uri=pl.coalesce(f"{kind}_uri", name), name=f"{kind}_name")
        table = named.drop_nulls("uri").group_by("uri").agg(pl.col("name").min()).sort("uri")
        groups[f"{kind}s"] = table.select(_numbering(kind), "uri", "name").lazy()
        tracks = tracks.with_columns(pl.Series(kind, _rows_of(named["uri"], table["uri"])).replace(-1, None))
    tracks = tracks.select(
        _numbering("track"),
        pl.col("track_uri").alias("uri"),
        pl.col("track_name").alias("name"),
        "artist",
        "album",
        "duration_ms",
        "own_id",
        *(["new"] if "new" in tracks else []),
    ).with_columns(song_numbers())
    catalogue = hashlib.sha256(tracks["uri"].str.join("\n").item().encode()).hexdigest()[:20]
    return Corpus(
        pl.LazyFrame(),
        pl.LazyFrame(),
        tracks.lazy(),
        groups["artists"],
        groups["albums"],
        Origin(catalogue, "", synthetic),
    )


def _refuse_repeated_pids(playlists: pl.DataFrame) -> None:
    repeated = playlists.filter(pl.col("pid").is_duplicated())
    if len(repeated):
        pid = repeated["pid"][0]
        files = repeated.filter(pid=pid)["file"].drop_nulls().unique().sort()
        raise InputError(f"playlist {pid} occurs more than once, in {' and '.join(files) or 'the source'}")


def _numbering(name: str) -> pl.Expr:
    return pl.int_range(pl.len(), dtype=pl.Int32).alias(name)


def _rows_of(keys: pl.Series, distinct: pl.Series) -> Ints:
    rows = pl.DataFrame({"key": distinct}).with_columns(_numbering("row"))
    found = pl.DataFrame({"key": keys}).join(rows, "key", "left", maintain_order="left")
    return found["row"].fill_null(-1).to_numpy()


def _conform(table: pl.DataFrame, schema: pl.Schema) -> pl.DataFrame:
    table = table.with_columns(pl.lit(None).alias(name) for name in schema if name not in table)
    return table.select(pl.col(name).cast(dtype) for name, dtype in schema.items())

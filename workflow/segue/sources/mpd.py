"""The Million Playlist Dataset's slices and the challenge set."""

import codecs
from collections.abc import Iterable, Sequence
from itertools import chain
from operator import attrgetter
from pathlib import Path
from typing import Annotated, Any

import msgspec
import numpy as np
import polars as pl

from segue.data.corpus import Corpus
from segue.data.parts import PLAYLIST_COLUMNS, TRACK_COLUMNS, Part
from segue.data.queries import Queries, warn_of_unknown
from segue.data.rows import Ints, Rows
from segue.errors import InputError
from segue.progress import progress
from segue.sources.slices import File, challenge_file, label, read_bytes

Count = Annotated[int, msgspec.Meta(ge=0, lt=2**31)]
Whole = Annotated[int, msgspec.Meta(ge=0, le=2**62)]


class Entry(msgspec.Struct, gc=False):
    pos: Count
    track_uri: str
    track_name: str | None = None
    artist_uri: str | None = None
    artist_name: str | None = None
    album_uri: str | None = None
    album_name: str | None = None
    duration_ms: int | None = None


class Playlist(msgspec.Struct, gc=False):
    pid: Whole
    tracks: list[Entry]
    name: str | None = None
    num_followers: Whole | None = None
    modified_at: Whole | None = None
    num_tracks: Count | None = None
    num_samples: Count | None = None


class Info(msgspec.Struct):
    synthetic: bool = False


class Document(msgspec.Struct):
    playlists: list[Playlist]
    info: Info = msgspec.field(default_factory=Info)


def read_slices(source: Path, files: Sequence[File]) -> Part:
    slices, tracks = [], pl.DataFrame(schema=TRACK_COLUMNS)
    for file in progress(files, "slices"):
        *playlists, new_tracks = _read_slice(source, file, tracks["track_uri"])
        slices.append(playlists)
        tracks = pl.concat([tracks, new_tracks], rechunk=False)
    headers, lengths, uris = zip(*slices, strict=True)
    return Part.of(pl.concat(headers), tracks, np.concatenate(lengths), pl.concat(uris))


def _read_slice(source: Path, file: File, known: pl.Series) -> tuple[pl.DataFrame, Ints, pl.Series, pl.DataFrame]:
    """Its playlists, their lengths, their tracks' URIs in order, and the tracks that are not `known` yet."""
    document = _decode(source, file, "an MPD slice")
    playlists = document.playlists
    if any(playlist.num_samples is not None for playlist in playlists):
        raise InputError(f"{label(source, file)} is a challenge set, not an MPD slice: give it as challenge=")
    entries, sizes, positions = _flatten(playlists)
    uris = pl.Series("uri", _field(entries, "track_uri"), pl.String)
    firsts = uris.to_frame().with_row_index().filter(uris.is_first_distinct())
    new = list(
        map(
            entries.__getitem__,
            firsts.join(known.to_frame("uri"), "uri", "anti", maintain_order="left")["index"].to_list(),
        )
    )
    columns = [_field(playlists, key) for key in ("pid", "name", "num_followers", "modified_at")]
    columns += [[label(source, file)] * len(sizes), [document.info.synthetic] * len(sizes)]
    return (
        pl.DataFrame(columns, PLAYLIST_COLUMNS, orient="col", strict=False),
        sizes,
        uris.gather(np.argsort(np.arange(len(sizes)).repeat(sizes) << 31 | positions, kind="stable")),
        pl.DataFrame({key: _field(new, key) for key in TRACK_COLUMNS}, TRACK_COLUMNS),
    )


def read_challenge(source: Path, corpus: Corpus) -> Queries:
    file = challenge_file(source)
    playlists = _decode(source, file, "a challenge set").playlists
    if not playlists or any(playlist.num_samples is None for playlist in playlists):
        raise InputError(f"{label(source, file)} is not a challenge set: it needs playlists that each have num_samples")
    table = pl.DataFrame(
        {
            "pid": _field(playlists, "pid"),
            "title": _field(playlists, "name"),
            "length": _field(playlists, "num_tracks"),
        },
        {"pid": pl.Int64, "title": pl.String, "length": pl.Int32},
    )
    if len(repeated := table.filter(pl.col("pid").is_duplicated())):
        raise InputError(f"playlist {repeated['pid'][0]} occurs more than once, in {label(source, file)}")
    entries, sizes, positions = _flatten(playlists)
    seeds = corpus.track_ids(pl.Series(_field(entries, "track_uri"), dtype=pl.String))
    rows = Rows.of(sizes, seeds, len(corpus.track_counts))
    warn_of_unknown(rows)
    return Queries.of(table, rows, positions, corpus)


def _decode(source: Path, file: File, kind: str) -> Document:
    try:
        return msgspec.json.decode(read_bytes(source, file).removeprefix(codecs.BOM_UTF8), type=Document)
    except msgspec.ValidationError as error:
        raise InputError(f"{label(source, file)} is not {kind}: {error}") from None
    except (msgspec.DecodeError, UnicodeDecodeError) as error:
        raise InputError(f"{label(source, file)} is cut short or is not UTF-8 JSON: {error}") from None


def _flatten(playlists: list[Playlist]) -> tuple[list[Entry], Ints, Ints]:
    """All entries, how many each playlist has, and their positions."""
    lists = list(map(attrgetter("tracks"), playlists))
    entries = list(chain.from_iterable(lists))
    return entries, np.fromiter(map(len, lists), np.int64), np.array(_field(entries, "pos"), np.int32)


def _field(records: Iterable[object], name: str) -> list[Any]:
    return list(map(attrgetter(name), records))

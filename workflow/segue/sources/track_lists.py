"""Tracks without playlists: a catalogue, or the list of a rule. And finding a table's tracks in a corpus."""

import logging
from collections.abc import Iterable, Mapping
from os import PathLike
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
import polars as pl

from segue.data.corpus import Corpus, numbers
from segue.data.rows import Flags, Ints
from segue.errors import InputError
from segue.sources.exports import Export, Wanted
from segue.sources.exports.pasted import check_pasted, pasted
from segue.sources.matching import Matcher
from segue.sources.tables import columns as usual
from segue.sources.tables.decoding import Decoder
from segue.sources.tables.guessing import known_headers
from segue.sources.tables.header import column_key, known_keys
from segue.sources.tables.playlists import read_playlists
from segue.sources.tables.settings import DEFAULTS, UNREAD, Columns, ReadSettings
from segue.sources.tables.table import Table, explained

log = logging.getLogger(__name__)

OF_PLAYLISTS = ("playlist", "title", "position", "user", "followers", "added_at", "modified_at")
BLOCK_BYTES = 2**24
# What editors leave in an empty file: line ends and byte order marks.
BLANK, LONGEST_BLANK = b" \t\r\n\0\xef\xbb\xbf\xff\xfe", 1024
MOST_SHOWN, LONGEST_SHOWN = 3, 80
NO_TRACKS = np.empty(0, np.int32)


def read_tracks(source: Any, settings: ReadSettings = DEFAULTS, columns: Mapping[str, str] = {}) -> pl.DataFrame:
    """A table's distinct tracks, as a part has them. `columns` are the headers of the playlists' table."""
    unread = settings.model_copy(update={"columns": Columns(**dict.fromkeys(OF_PLAYLISTS, UNREAD))})
    settings = with_columns(unread, columns, source)
    # Where rows are tracks, a plain `id` can only be theirs.
    keys = Table.open(source, known_headers(settings), settings).header.keys
    ids = {column_key(name) for name in usual.COLUMNS["track"] if name not in usual.VAGUE_TRACKS}
    if ids.isdisjoint(keys):
        settings = with_columns(settings, {"track": "id"}, source)
    return read_playlists(source, settings, partial=True).tracks


def read_catalogue(source: Any, settings: ReadSettings) -> pl.DataFrame | None:
    """The table that `tracks=` names, if any, read with the settings of the playlists' table."""
    if source is None:
        return None
    return read_tracks(source, settings, settings.columns.model_dump(exclude_none=True))


def with_columns(settings: ReadSettings, columns: Mapping[str, str], source: Any) -> ReadSettings:
    """With those of the corpus's `columns` that this table has too, unless the settings name others."""
    if not columns:
        return settings
    given = settings.columns.model_dump(exclude_none=True)
    every = settings.model_copy(update={"columns": Columns(**{**columns, **given})})
    headers = {*Table.open(source, known_headers(every), every).header.keys, UNREAD}
    shared = {key: header for key, header in columns.items() if column_key(header) in headers}
    return settings.model_copy(update={"columns": Columns(**shared | given)})


def matched(tracks: pl.DataFrame, corpus: Corpus) -> tuple[Ints, Ints]:
    """The corpus's track and artist for each track, or -1. An unknown id is matched by name, as in the commands."""
    ids = corpus.track_ids(tracks["track_uri"])
    credits = tracks.lazy().select(uri="artist_uri").join(corpus.artists, "uri", "left", maintain_order="left")
    artists = numbers(credits, "artist", missing=-1)
    # A song without a name still has an artist to look for.
    title = pl.coalesce("track_name", "track_uri").alias("title")
    names = tracks.select("track_uri", "artist_name", title, "album_name").with_row_index().filter(ids < 0)
    matches = Matcher(corpus).match(Export(None, [Wanted(row, "", *facts) for row, *facts in names.iter_rows()], []))
    for match, artist in zip(matches.seeds, matches.artists, strict=True):
        ids[match.wanted.line] = match.track
        if artists[match.wanted.line] < 0:
            artists[match.wanted.line] = artist
    if named := sum(match.by_name for match in matches.found):
        log.warning("%d tracks whose ids the corpus lacks were matched by name", named)
    return ids, artists


class Listed(NamedTuple):
    """For each entry of a rule's list: what it says, its track or -1, and whether that was found by its name."""

    texts: pl.Series = pl.Series(dtype=pl.String)
    tracks: Ints = NO_TRACKS
    by_name: Flags = NO_TRACKS < 0


def listed_tracks(key: str, source: Any, corpus: Corpus, columns: Mapping[str, str] = {}) -> Ints | None:
    """The corpus's tracks that the rule `key` lists: as ids, in a frame, or in a file."""
    if source is None:
        return None
    if isinstance(source, str | PathLike):
        listed = _in_file(key, Path(source).expanduser(), corpus, columns)
    elif hasattr(source, "columns"):
        listed = _in_table(source, corpus, columns) if len(source) else Listed()
    else:
        listed = _in_series(_as_series(key, source), corpus)
    (unknown,) = np.nonzero(listed.tracks < 0)
    if len(unknown):
        shown = ", ".join(map(repr, listed.texts[unknown[:MOST_SHOWN]].str.head(LONGEST_SHOWN)))
        log.warning(
            "%s: %d of its %d tracks are not in the corpus, such as %s", key, len(unknown), len(listed.tracks), shown
        )
    found = listed.tracks[listed.tracks >= 0]
    if key != "exclude" or not listed.by_name.any():
        return found
    # A name cannot say which release it means, and one that is missed would go on being recommended.
    songs = corpus.track_songs
    return np.concatenate([found, np.flatnonzero(np.isin(songs, songs[listed.tracks[listed.by_name]]))])


def _in_table(source: Any, corpus: Corpus, columns: Mapping[str, str] = {}) -> Listed:
    table = read_tracks(source, columns=columns)
    tracks, _ = matched(table, corpus)
    texts = table.select(pl.coalesce(pl.concat_str("artist_name", "track_name", separator=" - "), "track_uri"))
    return Listed(texts.to_series(), tracks, tracks != corpus.track_ids(table["track_uri"]))


def _in_series(ids: pl.Series, corpus: Corpus) -> Listed:
    if len(ids) and not (ids.dtype == pl.String or ids.dtype.is_integer()):
        return _in_table(ids.to_frame("track_id"), corpus)
    texts = ids.cast(pl.String).str.strip_chars()
    return Listed(texts, Matcher(corpus).by_id(texts), np.zeros(len(ids), bool))


def _as_series(key: str, ids: Any) -> pl.Series:
    if not isinstance(ids, Iterable) or isinstance(ids, bytes):
        raise InputError(f"{key} takes a list of track ids, a frame or a file, not {ids!r}")
    return (ids if isinstance(ids, pl.Series) else pl.Series(list(ids), strict=False)).drop_nulls()


def _in_file(key: str, file: Path, corpus: Corpus, columns: Mapping[str, str]) -> Listed:
    """A text file whose first row names no column is a list of lines. It may be empty, as a day's takedowns are."""
    if not file.exists():
        raise InputError(f"{key}: there is no file {file}; give a file, or a list of ids")
    if file.is_file() and file.stat().st_size <= LONGEST_BLANK and not file.read_bytes().strip(BLANK):
        return Listed()
    aliases = known_headers(ReadSettings(columns=Columns(**columns)))
    table = Table.open(file, aliases)
    known = known_keys(aliases) | {"id"}
    if not table.header.separator or known.intersection(table.header.keys):
        has_rows = any(map(len, table.sample()))
        return _in_table(file, corpus, columns) if has_rows else Listed()
    with explained(str(file)), file.open("rb") as stream:
        text = b"".join(Decoder(str(file), settable=False).blocks(stream, BLOCK_BYTES)).decode()
    check_pasted(text, str(file))
    lines = list(pasted(text))
    wanted = [line for line in lines if isinstance(line, Wanted)]
    found = {match.wanted: match for match in Matcher(corpus).match(Export(None, wanted, [])).found}
    matches = [found.get(line) if isinstance(line, Wanted) else None for line in lines]
    return Listed(
        pl.Series([line.text for line in lines], dtype=pl.String),
        np.array([match.track if match else -1 for match in matches], np.int32),
        np.array([bool(match and match.by_name) for match in matches], bool),
    )

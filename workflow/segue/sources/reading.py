"""From whatever a user hands the library, a frame or a path, to a corpus or to queries."""

import logging
import os
import tempfile
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np
import polars as pl

from segue.data.corpus import Corpus, numbers
from segue.data.layout import Layout
from segue.data.parts import Part, assemble
from segue.data.queries import Queries, warn_of_unknown
from segue.data.rows import Ints, Rows
from segue.errors import InputError
from segue.settings import checked
from segue.sources import mpd, slices
from segue.sources.exports import Export, Wanted
from segue.sources.kinds import kind_of
from segue.sources.matching import Matcher
from segue.sources.spotify.tables import read_parts
from segue.sources.tables.guessing import known_headers
from segue.sources.tables.header import column_key
from segue.sources.tables.playlists import read_playlists
from segue.sources.tables.settings import UNREAD, Columns, ReadSettings
from segue.sources.tables.table import Table

log = logging.getLogger(__name__)

SLICES_PER_PART = 25


def read_corpus(source: Any, **reading: Any) -> Corpus:
    if isinstance(source, Corpus):
        return source
    settings, path = checked(ReadSettings, reading), _path(source)
    if path and Layout(path).corpus().is_dir():
        return Corpus.load(Layout(path).corpus())
    if path and kind_of(path) == "mpd":
        return _assembled(mpd.read_slices(path, files) for files in slices.batches(path, SLICES_PER_PART).values())
    if path and kind_of(path) == "crawl":
        return _assembled(read_parts(path))
    return assemble([read_playlists(path or source, settings)])


def read_queries(
    source: Any, corpus: Corpus, batch: int, columns_of_corpus: Mapping[str, str], **reading: Any
) -> tuple[pl.Series, Iterator[Queries]]:
    """The playlists' own ids, and their queries in batches. Without a source, these are the corpus's playlists."""
    settings, path = checked(ReadSettings, reading), _path(source)
    if source is None:
        return corpus.own_playlist_ids, _batches(corpus.titles, corpus.sequences, None, corpus, batch)
    if path and kind_of(path) == "mpd":
        source = mpd.read_challenge(path, corpus)
    if isinstance(source, Queries):
        return source.playlists["pid"], source.batches(batch)
    part = read_playlists(path or source, _with_columns(settings, columns_of_corpus, path or source), partial=True)
    tracks, artists = (ids[part.sequences.ids] for ids in _matched(part.tracks, corpus))
    seeds = Rows.of(part.sequences.lengths, tracks, len(corpus.track_counts))
    warn_of_unknown(seeds)
    return part.own_playlist_ids, _batches(part.playlists["title"], seeds, artists, corpus, batch)


def _path(source: Any) -> Path | None:
    if not isinstance(source, str | os.PathLike):
        return None
    path = Path(source).expanduser()
    if not path.exists():
        raise InputError(f"{source}: there is no such file or folder")
    return path


def _assembled(parts: Iterable[Part]) -> Corpus:
    """The parts wait on disk, since together they repeat the popular tracks' text dozens of times."""
    with tempfile.TemporaryDirectory() as scratch:
        folders = list[Path]()
        for part in parts:
            folders.append(Path(scratch, str(len(folders))))
            part.save(folders[-1])
        return assemble(folders)


def _with_columns(settings: ReadSettings, columns: Mapping[str, str], source: Any) -> ReadSettings:
    """With those of the corpus's `columns` that this table has too, unless the settings name others."""
    if not columns:
        return settings
    given = settings.columns.model_dump(exclude_none=True)
    every = settings.model_copy(update={"columns": Columns(**{**columns, **given})})
    headers = {*Table.open(source, known_headers(every), every).header.keys, UNREAD}
    shared = {key: header for key, header in columns.items() if column_key(header) in headers}
    return settings.model_copy(update={"columns": Columns(**shared | given)})


def _matched(tracks: pl.DataFrame, corpus: Corpus) -> tuple[Ints, Ints]:
    """The corpus's track and artist for each track, or -1. An unknown id is matched by name, as in the commands."""
    ids = corpus.track_ids(tracks["track_uri"])
    credits = tracks.lazy().select(uri="artist_uri").join(corpus.artists, "uri", "left", maintain_order="left")
    artists = numbers(credits, "artist", missing=-1)
    # A song without a name still has an artist to look for.
    names = tracks.select(
        "track_uri", "artist_name", pl.coalesce("track_name", "track_uri").alias("name"), "album_name"
    )
    wanted = [Wanted(row, "", *facts) for row, *facts in names.with_row_index().filter(ids < 0).iter_rows()]
    matches = Matcher(corpus).match(Export(None, wanted, []))
    for match, artist in zip(matches.seeds, matches.artists, strict=True):
        ids[match.wanted.line] = match.track
        if artists[match.wanted.line] < 0:
            artists[match.wanted.line] = artist
    if named := sum(match.by_name for match in matches.found):
        log.warning("%d tracks whose ids the corpus lacks were matched by name", named)
    return ids, artists


def _batches(titles: pl.Series, seeds: Rows, artists: Ints | None, corpus: Corpus, size: int) -> Iterator[Queries]:
    """Without `artists`, these are the corpus's own playlists."""
    for start in range(0, len(titles), size):
        rows = np.arange(start, min(start + size, len(titles)))
        batch = seeds.take(rows)
        facts = pl.DataFrame({"pid": rows, "title": titles[rows], "length": None})
        if artists is None:
            yield replace(Queries.of(facts, batch, batch.places, corpus), own_playlists=rows.astype(np.int32))
        else:
            yield Queries.of(facts, batch, batch.places, corpus, artists[seeds.offsets(rows)])

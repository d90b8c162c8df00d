"""From whatever a user hands the library, a frame or a path, to a corpus or to queries."""

import os
import tempfile
from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import Any

import polars as pl

from segue.data import served
from segue.data.corpus import Corpus
from segue.data.layout import Layout
from segue.data.parts import Part, assemble
from segue.data.queries import Queries, warn_of_unknown
from segue.data.query_table import QueryTable
from segue.data.rows import Rows
from segue.errors import InputError
from segue.settings import checked
from segue.sources import mpd, slices
from segue.sources.kinds import kind_of
from segue.sources.spotify.tables import read_parts
from segue.sources.tables.playlists import read_playlists
from segue.sources.tables.settings import Columns, ReadSettings
from segue.sources.track_lists import matched, read_catalogue, with_columns

SLICES_PER_PART = 25


def read_corpus(source: Any, tracks: Any = None, **reading: Any) -> Corpus:
    """`tracks` is a catalogue."""
    settings, path = checked(ReadSettings, reading), _path(source)
    if path and (served.listed(path) or Layout(path).corpus().is_dir()):
        version = served.open_version(path)
        source = Corpus.load(version.layout.corpus())
    if isinstance(source, Corpus):
        if tracks is not None:
            raise InputError("tracks= cannot be added to a corpus that is already built; give the playlists' table")
        return source
    listed = read_catalogue(_path(tracks) or tracks, settings)
    if path and kind_of(path) == "mpd":
        batches = slices.batches(path, SLICES_PER_PART).values()
        return _assembled((mpd.read_slices(path, files) for files in batches), listed)
    if path and kind_of(path) == "crawl":
        return _assembled(read_parts(path), listed)
    return assemble([read_playlists(path or source, settings)], listed)


def read_queries(source: Any, corpus: Corpus, columns_of_corpus: Mapping[str, str], **reading: Any) -> QueryTable:
    """Without a source, these are the corpus's playlists."""
    settings, path = checked(ReadSettings, reading), _path(source)
    if source is None:
        return QueryTable.of_corpus(corpus)
    if path and kind_of(path) == "mpd":
        source = mpd.read_challenge(path, corpus)
    if isinstance(source, Queries):
        return QueryTable(source.playlists.select(playlist_id="pid"), source)
    part = read_playlists(path or source, with_columns(settings, columns_of_corpus, path or source), partial=True)
    tracks, artists = (ids[part.sequences.ids] for ids in matched(part.tracks, corpus))
    seeds = Rows.of(part.sequences.lengths, tracks, len(corpus.track_counts))
    warn_of_unknown(seeds)
    return QueryTable.of(part.own_playlist_ids, part.playlists["title"], seeds, corpus, artists)


def read_partial(source: Any, of_corpus: ReadSettings) -> Part:
    """A table of partial playlists, read with the corpus's settings as far as they fit it."""
    source, columns = _path(source) or source, of_corpus.columns.model_dump(exclude_none=True)
    settings = of_corpus.model_copy(update={"columns": Columns()})
    return read_playlists(source, with_columns(settings, columns, source), partial=True)


def _path(source: Any) -> Path | None:
    if not isinstance(source, str | os.PathLike):
        return None
    path = Path(source).expanduser()
    if not path.exists():
        raise InputError(f"{source}: there is no such file or folder")
    return path


def _assembled(parts: Iterable[Part], listed: pl.DataFrame | None) -> Corpus:
    """The parts wait on disk, since together they repeat the popular tracks' text dozens of times."""
    with tempfile.TemporaryDirectory() as scratch:
        folders = list[Path]()
        for part in parts:
            folders.append(Path(scratch, str(len(folders))))
            part.save(folders[-1])
        return assemble(folders, listed)

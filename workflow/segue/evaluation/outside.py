"""Another system's recommendations for a sample: an ordinary table, or a submission in the challenge's format."""

import csv
import gzip
import zlib
from collections.abc import Iterator
from os import PathLike
from pathlib import Path
from typing import Any

import numpy as np
import polars as pl

from segue.data.corpus import Corpus
from segue.data.masking import Answers
from segue.data.queries import Queries
from segue.data.ranking import DEPTH, Ranking
from segue.errors import InputError
from segue.evaluation.recommendations import read_recommendations
from segue.evaluation.submission import first_breach
from segue.sources.tables.settings import ReadSettings


def read_outside(source: Any, queries: Queries, answers: Answers, corpus: Corpus, reading: ReadSettings) -> Ranking:
    """From a frame or a file."""
    if isinstance(source, str | PathLike) and _is_submission(path := Path(source).expanduser()):
        return read_submission(path, queries, corpus)
    return read_recommendations(source, queries, answers, corpus, reading)


def _is_submission(path: Path) -> bool:
    """A submission has no header, so its first row begins with a pid."""
    try:
        _, (first, *_) = next(_rows(path))
    except InputError, StopIteration:
        return False
    return first[0].isdigit()


def read_submission(path: Path, queries: Queries, corpus: Corpus) -> Ranking:
    places = {str(pid): place for place, pid in enumerate(queries.playlists["pid"])}
    lines, lists = dict[int, int](), {}
    for number, (pid, *uris) in _rows(path):
        where = f"{path}, line {number}"
        if pid not in places:
            hint = "; cells must be separated by commas" if not uris else ""
            raise InputError(f"{where}: the sample has no playlist {pid[:40]!r}{hint}")
        if places[pid] in lines:
            raise InputError(f"{where}: playlist {pid} is on line {lines[places[pid]]} already")
        if len(uris) != DEPTH:
            raise InputError(f"{where}: playlist {pid} has {len(uris)} tracks, not {DEPTH}")
        lines[places[pid]], lists[places[pid]] = number, pl.Series(uris)
    if missing := [pid for pid, place in places.items() if place not in lines]:
        raise InputError(f"{path} has no line for {len(missing)} playlists, such as {missing[0]}")

    named = pl.concat([pl.Series(dtype=pl.String), *(lists[place] for place in range(len(queries)))])
    tracks = corpus.track_ids(named).reshape(-1, DEPTH)
    if len(unknown := np.flatnonzero(tracks < 0)):
        raise InputError(
            f"{path}, line {lines[unknown[0] // DEPTH]}: the corpus has no track {named[int(unknown[0])]!r}"
        )
    if breach := first_breach(tracks, queries):
        raise InputError(f"{path}, line {lines[breach[0]]}: playlist {queries.playlists['pid'][breach[0]]} {breach[1]}")
    return Ranking(tracks, np.tile(np.arange(DEPTH, 0, -1, dtype=np.float32), (len(tracks), 1)))


def _rows(path: Path) -> Iterator[tuple[int, list[str]]]:
    """The cells of each line that is no comment, blank or team line."""
    try:
        with (gzip.open if path.suffix.lower() == ".gz" else open)(
            path, "rt", encoding="utf-8-sig", newline=""
        ) as file:
            reader = csv.reader(file, skipinitialspace=True)
            for row in reader:
                cells = list(filter(None, map(str.strip, row)))
                if cells and not cells[0].lower().startswith(("#", "team_info")):
                    yield reader.line_num, cells
    except (OSError, EOFError, UnicodeDecodeError, csv.Error, zlib.error) as error:
        raise InputError(f"{path} cannot be read as a submission in UTF-8 CSV: {error}") from None

"""Another system's recommendations as an ordinary table, in the user's own ids and with lists of any length."""

import logging
from typing import Any

import numpy as np
import polars as pl

from segue.data.corpus import Corpus
from segue.data.masking import Answers
from segue.data.queries import Queries
from segue.data.ranking import DEPTH, Ranking
from segue.errors import InputError
from segue.sources.keys import bare_id
from segue.sources.tables.cells import plain_ids, present
from segue.sources.tables.columns import COLUMNS
from segue.sources.tables.settings import ReadSettings
from segue.sources.tables.table import Table

log = logging.getLogger(__name__)

# The first of these that a table has gives its order, and the sign says which way is best.
ORDERS = {"rank": 1, "score": -1}
HEADERS = {
    "playlist": (*COLUMNS["playlist"], "user_id", "user"),
    "track": COLUMNS["track"],
    "rank": ("rank", "position", "pos"),
    "score": ("score", "prediction", "relevance"),
}


def read_recommendations(
    source: Any, queries: Queries, answers: Answers, corpus: Corpus, reading: ReadSettings
) -> Ranking:
    """Seeds and repeats are taken out of a list, as they are out of segue's. An unknown track keeps its place."""
    label, rows = _read(source, reading)
    sample = answers.masks.select(playlist="playlist_id").with_row_index("query")
    listed = rows.join(sample, "playlist", maintain_order="left").with_columns(pl.col("query").cast(pl.Int32))
    if len(queries) and not len(listed):
        raise InputError(
            f"{label} lists none of the test playlists: it has ids such as {rows['playlist'][0]!r}, "
            f"and the test has ids such as {sample['playlist'][0]!r}"
        )
    listed = listed.with_columns(id=_track_ids(listed["track"], corpus))
    if len(listed) and (listed["id"] < 0).all():
        raise InputError(
            f"{label} lists none of the corpus's tracks: it has ids such as {listed['track'][0]!r}, "
            f"and the corpus has ids such as {corpus.own_track_ids[0]!r}"
        )
    seeds = pl.DataFrame({"query": queries.seeds.owners, "id": queries.seeds.ids})
    fresh = listed.unique(["query", "track"], keep="first", maintain_order=True)
    fresh = fresh.filter((pl.col("id") < 0) | pl.struct("query", "id").is_first_distinct())
    fresh = fresh.join(seeds, ["query", "id"], "anti", maintain_order="left")
    remarks = {
        "test playlists have no list, and score 0": len(queries) - listed["query"].n_unique(),
        "rows repeat a track or name one that was given, and are skipped": len(listed) - len(fresh),
        "rows name a track that the training corpus lacks, and count as misses": (fresh["id"] < 0).sum(),
    }
    for remark, count in remarks.items():
        if count:
            log.warning("%s: %s %s", label, f"{count:,}", remark)

    kept = fresh.with_columns(place=pl.int_range(pl.len()).over("query")).filter(pl.col("place") < DEPTH)
    tracks = np.full((len(queries), DEPTH), -1, np.int32)
    tracks[kept["query"].to_numpy(), kept["place"].to_numpy()] = kept["id"].to_numpy()
    return Ranking(tracks, np.where(tracks >= 0, np.arange(DEPTH, 0, -1), 0).astype(np.float32))


def _read(source: Any, reading: ReadSettings) -> tuple[str, pl.DataFrame]:
    """The table's name, and its playlist and track, best first. The corpus's own headers serve here too."""
    named = {"playlist": reading.columns.playlist, "track": reading.columns.track}
    headers = {column: (*filter(None, [named.get(column)]), *usual) for column, usual in HEADERS.items()}
    table = Table.open(source, headers, reading)
    places = table.header.find(headers)
    if not places.keys() >= named.keys():
        raise table.header.lacks("the columns playlist_id and track_id, and may have rank or score")
    order = next((column for column in ORDERS if column in places), None)
    rows = table.read({column: places[column] for column in (*named, *filter(None, [order]))})
    rows = rows.with_columns(present(pl.col("track"))).drop_nulls("track")
    table.refuse(rows, pl.col("playlist").is_null(), "track", "has no playlist")
    if order:
        numbers = rows[order].str.replace(",", ".").cast(pl.Float64, strict=False).fill_nan(None)
        table.refuse(rows, numbers.is_null(), order, "is not a number")
        rows = rows.sort(numbers * ORDERS[order], maintain_order=True)
    else:
        log.warning(
            "%s has no column rank or score, so each list is taken in the order of its rows", table.header.label
        )
    return table.header.label, rows.select(plain_ids(rows[column]) for column in named)


def _track_ids(tracks: pl.Series, corpus: Corpus) -> pl.Series:
    """By the id itself, or else as a Spotify link or bare id."""
    uris = tracks.to_frame().select("spotify:track:" + bare_id(pl.first(), "track")).to_series()
    exact = corpus.track_ids(tracks)
    return pl.Series(np.where(exact >= 0, exact, corpus.track_ids(uris)), dtype=pl.Int32)

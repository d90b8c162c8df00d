"""Reading a crawl, finished or not, without the network.

A finished playlist never changes and a track is never removed, so short reads add up to one consistent
state, and a crawl that is running need not wait for a long one.
"""

import logging
from collections.abc import Iterator
from pathlib import Path

import polars as pl

from segue.data.parts import TRACK_COLUMNS, Part
from segue.errors import InputError
from segue.sources.spotify.checkpoint import DONE, FAILED, PENDING, Checkpoint, reading
from segue.sources.spotify.replies import FEATURES

log = logging.getLogger(__name__)

PLAYLISTS_PER_PART = 20_000
ROWS_PER_FETCH = 100_000

FINISHED = f"""SELECT id, title FROM playlists JOIN tasks ON kind = 'playlist' AND key = id
    WHERE state = '{DONE}' ORDER BY id"""
PAGES = "SELECT playlist, tracks, added_at FROM pages WHERE playlist BETWEEN ? AND ? ORDER BY playlist, start"
TRACKS = """SELECT 'spotify:track:' || id, name, 'spotify:artist:' || artist, artist_name,
    'spotify:album:' || album, album_name, duration_ms FROM tracks"""


def read_parts(folder: Path, playlists_per_part: int = PLAYLISTS_PER_PART) -> Iterator[Part]:
    """The playlists that were read to their end. One's edit date is when its newest entry was added."""
    with reading(folder) as crawl:
        finished = _table(crawl, FINISHED, pl.Schema({"pid": pl.String, "title": pl.String}))
        if finished.is_empty():
            raise InputError(f"the crawl in {folder} holds no whole playlist yet; run the target crawl_playlists")
        if left := crawl.count("playlist", PENDING) + crawl.count("playlist", FAILED):
            log.warning("the crawl is unfinished: %d playlists are used, and %d are still to come", len(finished), left)
        tracks = _table(crawl, TRACKS, TRACK_COLUMNS)
        for some in finished.iter_slices(playlists_per_part):
            schema = pl.Schema({"pid": pl.String, "ids": pl.String, "added_at": pl.Int64})
            pages = _table(crawl, PAGES, schema, some["pid"][0], some["pid"][-1])
            whole = pages.group_by("pid").agg(pl.col("ids").str.join(" "), modified_at=pl.max("added_at"))
            playlists = some.join(whole, "pid", maintain_order="left").with_columns(synthetic=crawl.synthetic)
            ids = playlists["ids"].str.split(" ")
            uris = "spotify:track:" + ids.explode()
            held = tracks.join(uris.to_frame("track_uri"), "track_uri", "semi")
            yield Part.of(playlists, held, ids.list.len().to_numpy(), uris)


def crawled_features(folder: Path) -> pl.DataFrame:
    """A track's `id` and its eleven audio features."""
    schema = pl.Schema({"id": pl.String()} | dict.fromkeys(FEATURES, pl.Float64()))
    with reading(folder) as crawl:
        return _table(crawl, f"SELECT track, {', '.join(FEATURES)} FROM features", schema)


def crawled_genres(folder: Path) -> pl.DataFrame:
    """An artist's `id`, `artist_name` and list of `genres`."""
    schema = pl.Schema(dict.fromkeys(["id", "artist_name", "genres"], pl.String))
    with reading(folder) as crawl:
        rows = _table(crawl, "SELECT artist, name, genre FROM genres ORDER BY artist, genre", schema)
    return rows.group_by("id", maintain_order=True).agg(pl.first("artist_name"), "genres")


def _table(crawl: Checkpoint, query: str, schema: pl.Schema, *arguments: object) -> pl.DataFrame:
    cursor = crawl.db.execute(query, arguments)
    chunks = (pl.DataFrame(rows, schema, orient="row") for rows in iter(lambda: cursor.fetchmany(ROWS_PER_FETCH), []))
    return pl.concat([pl.DataFrame(schema=schema), *chunks])

"""Audio features and artist genres: read into frames keyed by id or name, then matched to a corpus.

A frame of features has `id` (bare, a URI or a link) or `artist_name` and `title`, and some of FEATURES.
A frame of genres has `id` or `artist_name`, and `genres`, a list of text. Keys may repeat.
"""

import logging
from pathlib import Path

import polars as pl

from segue.data.corpus import Corpus
from segue.errors import InputError
from segue.sources.keys import ARTIST_NAMES, NEEDED_FEATURES, TRACK_IDS, TRACK_NAMES, bare_id
from segue.sources.tables.cells import present
from segue.sources.tables.header import either
from segue.sources.tables.lists import items
from segue.sources.tables.table import Table
from segue.text import name_key

log = logging.getLogger(__name__)

FEATURES = (
    *NEEDED_FEATURES,
    *("danceability", "speechiness", "acousticness", "instrumentalness", "liveness", "valence", "key", "mode"),
)
FEATURE_COLUMNS = {
    "id": (*TRACK_IDS, "url", "href", "id", "track"),
    "artist_name": ARTIST_NAMES,
    "title": (*TRACK_NAMES, "song", "track"),
    **{feature: (feature,) for feature in FEATURES},
    "loudness": ("loudness", "loudness_db"),
    "tempo": ("tempo", "tempo_bpm", "bpm"),
}
GENRE_COLUMNS = {
    "id": ("artist_uri", "artist_id", "spotify_id", "uri", "artist_url", "url", "id", "artist"),
    "artist_name": (*ARTIST_NAMES, "name"),
    "genres": ("genres", "artist_genres", "genre", "artist_genre", "tags"),
}


def read_features(path: Path) -> pl.DataFrame:
    table = Table.open(path, FEATURE_COLUMNS)
    places = table.header.find(FEATURE_COLUMNS)
    if missing := [feature for feature in NEEDED_FEATURES if feature not in places]:
        raise table.header.lacks(f"a column for {' and '.join(missing)}")
    if "id" not in places and not {"artist_name", "title"} <= places.keys():
        raise table.header.lacks(f"a column of track ids ({either(FEATURE_COLUMNS['id'])}), or artists and titles")
    rows = table.read(places)
    return rows.with_columns(table.numbers(rows, feature) for feature in FEATURES if feature in places).drop("row")


def read_genres(path: Path) -> pl.DataFrame:
    table = Table.open(path, GENRE_COLUMNS)
    places = table.header.find(GENRE_COLUMNS)
    if "genres" not in places:
        raise table.header.lacks(f"a column of genres ({either(GENRE_COLUMNS['genres'])})")
    if len(places) == 1:
        raise table.header.lacks(f"a column of artist ids ({either(GENRE_COLUMNS['id'])}) or names")
    rows = table.read(places, lists=["genres"]).drop("row")
    cells = rows["genres"] if rows["genres"].dtype.is_nested() else rows.select(present(pl.col("genres"))).to_series()
    return rows.with_columns(items(cells, ",;|\n").cast(pl.List(pl.String)))


def read_outside_data(
    corpus: Corpus, features: Path | str | None, genres: Path | str | None
) -> dict[str, pl.DataFrame]:
    """The tables that are given, matched to the corpus, under their keys in the config."""
    tables = {}
    if features:
        tables["audio_features"] = match_features(read_features(Path(features).expanduser()), corpus, str(features))
    if genres:
        tables["artist_genres"] = match_genres(read_genres(Path(genres).expanduser()), corpus, str(genres))
    return tables


def match_features(features: pl.DataFrame, corpus: Corpus, label: str) -> pl.DataFrame:
    """`track` and its features, for each track that has any. Of repeated rows, each first value counts."""
    values = pl.col([feature for feature in FEATURES if feature in features])
    known = corpus.tracks.join(corpus.artists.select("artist", artist_name="name"), "artist", "left")
    filled = features.filter(pl.any_horizontal(values.is_not_null()))
    found = _matched(filled, known.rename({"name": "title"}), "track", ["artist_name", "title"], label)
    return found.group_by("track").agg(values.cast(pl.Float32).first(ignore_nulls=True)).sort("track")


def match_genres(genres: pl.DataFrame, corpus: Corpus, label: str) -> pl.DataFrame:
    """`artist` and its distinct genres in lower case, for each artist that has any."""
    single = genres.explode("genres").with_columns(pl.col("genres").str.strip_chars().str.to_lowercase())
    known = corpus.artists.rename({"name": "artist_name"})
    found = _matched(single.filter(pl.col("genres") != ""), known, "artist", ["artist_name"], label)
    return found.group_by("artist").agg(pl.col("genres").unique(maintain_order=True)).sort("artist")


def _matched(rows: pl.DataFrame, known: pl.LazyFrame, kind: str, names: list[str], label: str) -> pl.DataFrame:
    """The rows with their corpus id in `kind`: by id, or by name if the table has no ids of this corpus."""
    if not len(rows):
        raise InputError(f"{label} has no values: all its cells for them are empty")
    ways = {"id": [bare_id(pl.col("id"), kind)]} if "id" in rows else {}
    if set(names) <= set(rows.columns):
        ways["name"] = [name_key(pl.col(name)) for name in names]
    for way, keys in ways.items():
        theirs = known.rename({"uri": "id"}).select(kind, *keys).collect()
        found = rows.with_columns(keys).join(theirs, theirs.columns[1:], maintain_order="left")
        if len(found):
            log.info("%s: %d of %d %ss matched by %s", label, found[kind].n_unique(), len(theirs), kind, way)
            return found
    ours = rows["id" if "id" in rows else names[-1]][0]
    example = known.select("uri").first().collect()["uri"]
    hint = f"the playlists have the likes of {example[0]!r}" if len(example) else f"the playlists name no {kind}s"
    raise InputError(f"{label} matches no {kind} of the playlists by {either(ways)}: it starts with {ours!r}; {hint}")

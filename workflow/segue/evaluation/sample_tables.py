"""What the local samples hold."""

import logging
from collections.abc import Mapping

import numpy as np
import polars as pl

from segue.data.corpus import Corpus
from segue.data.ids import restored
from segue.data.masking import Answers
from segue.data.parts import KEPT_TRACK_COLUMNS
from segue.data.queries import Queries
from segue.data.rows import Rows
from segue.data.samples import corpus_of

log = logging.getLogger(__name__)


def sample_tables(
    protocol: str,
    corpora: Mapping[str, Corpus],
    queries: Mapping[str, Queries],
    answers: Mapping[str, Answers],
    quotas: pl.DataFrame | None,
) -> dict[str, pl.DataFrame]:
    """The tables samples and categories. Only the protocol `challenge` has quotas."""
    rows = [
        characteristics(name, corpora[corpus], queries.get(name), answers.get(name))
        for name, corpus in corpus_of(protocol).items()
    ]
    masks = pl.concat(each.masks.select("category").with_columns(sample=pl.lit(name)) for name, each in answers.items())
    if quotas is None:
        quotas = masks.group_by("sample", "category", maintain_order=True).len("wanted")
    return {"samples": pl.DataFrame(rows), "categories": category_counts(quotas, masks)}


def characteristics(
    name: str, corpus: Corpus, queries: Queries | None, answers: Answers | None = None
) -> dict[str, object]:
    """A column of the paper's Table 3, and what else the report says of a corpus and its sample."""
    artists = np.unique(corpus.track_artists[corpus.track_counts > 0])
    tests = queries.playlists if queries is not None else None
    if tests is not None and answers is not None:
        tests = tests.with_columns(pl.col("length").fill_null(pl.col("given") + pl.Series(answers.hidden.lengths)))
    return {
        "sample": name,
        "playlists": corpus.size,
        "tracks": int(np.count_nonzero(corpus.track_counts)),
        "artists": int(np.count_nonzero(artists >= 0)),
        "entries": int(corpus.playlist_lengths.sum()),
        "mean_length": float(corpus.playlist_lengths.mean()),
        "test_playlists": 0 if tests is None else len(tests),
        "mean_test_length": None if tests is None else tests["length"].mean(),
        "mean_hidden": None if tests is None else (tests["length"] - tests["given"]).mean(),
        "unknown_share": None if answers is None else unknown_share(answers, corpus),
        "titled_playlists": corpus.titles.count(),
        "date": answers.masks["date"].first() if answers is not None and "date" in answers.masks else None,
    }


def unknown_share(answers: Answers, corpus: Corpus) -> float | None:
    """Of the tracks that a sample's playlists hide, or would hide, the share that its training corpus lacks."""
    unknown, known = (
        int(answers.masks["unknown"].sum()),
        np.count_nonzero(answers.hidden.ids < len(corpus.track_counts)),
    )
    return unknown / (unknown + known) if unknown + known else None


def track_table(corpus: Corpus) -> pl.DataFrame:
    """Each track with its artist and album, in the columns that a source gives."""
    tracks = corpus.tracks.rename({"uri": "track_uri", "name": "track_name"})
    for kind, table in (("artist", corpus.artists), ("album", corpus.albums)):
        named = table.select(kind, pl.col("uri", "name").name.prefix(f"{kind}_"))
        tracks = tracks.join(named, kind, "left", maintain_order="left")
    return tracks.select(KEPT_TRACK_COLUMNS.names()).collect()


def own_ids(answers: Answers, corpus: Corpus) -> pl.Series:
    """The id of each test playlist, as its source gave it."""
    return restored(answers.masks["playlist_id"], corpus.id_types.playlist)


def training_table(corpus: Corpus) -> pl.DataFrame:
    """A corpus as a table in the user's own ids, for another system to learn from."""
    table = _entries(corpus.own_playlist_ids, corpus.titles, corpus.sequences, corpus)
    dates = corpus.added_at
    return table if dates is None else table.with_columns(added_at=pl.from_epoch(dates).dt.replace_time_zone("UTC"))


def query_table(queries: Queries, answers: Answers, corpus: Corpus) -> pl.DataFrame:
    """The same for a sample's queries. One without tracks has a row with its title alone."""
    ids = own_ids(answers, corpus)
    bare = pl.DataFrame({"playlist_id": ids, "playlist_name": queries.titles}).filter(queries.seeds.lengths == 0)
    return pl.concat([_entries(ids, queries.titles, queries.seeds, corpus), bare], how="diagonal")


def _entries(ids: pl.Series, titles: pl.Series, tracks: Rows, corpus: Corpus) -> pl.DataFrame:
    playlists = pl.DataFrame({"playlist_id": ids, "playlist_name": titles})[tracks.owners]
    return playlists.with_columns(position=tracks.places, track_id=corpus.own_track_ids.gather(tracks.ids))


def category_counts(quotas: pl.DataFrame, masks: pl.DataFrame) -> pl.DataFrame:
    """sample, category, wanted and filled; a warning names the categories that fell short."""
    filled = masks.group_by("sample", "category").len("filled")
    table = quotas.join(filled, ["sample", "category"], "left", maintain_order="left").fill_null(0)
    for (sample,), short in table.filter(pl.col("filled") < pl.col("wanted")).group_by("sample", maintain_order=True):
        counts = short.select(pl.format("{} ({} of {})", "category", "filled", "wanted")).to_series()
        log.warning("too few playlists fit these categories of %s: %s", sample, ", ".join(counts))
    return table

"""What the local samples hold."""

import logging

import numpy as np
import polars as pl

from segue.data.corpus import Corpus
from segue.data.queries import Queries

log = logging.getLogger(__name__)


def characteristics(name: str, corpus: Corpus, queries: Queries | None) -> dict[str, object]:
    """A column of the paper's Table 3."""
    artists = np.unique(corpus.track_artists[corpus.track_counts > 0])
    tests = queries.playlists if queries is not None else None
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
    }


def category_counts(quotas: pl.DataFrame, masks: pl.DataFrame) -> pl.DataFrame:
    """sample, category, wanted and filled; a warning names the categories that fell short."""
    filled = masks.group_by("sample", "category").len("filled")
    table = quotas.join(filled, ["sample", "category"], "left", maintain_order="left").fill_null(0)
    for (sample,), short in table.filter(pl.col("filled") < pl.col("wanted")).group_by("sample", maintain_order=True):
        counts = short.select(pl.format("{} ({} of {})", "category", "filled", "wanted")).to_series()
        log.warning("too few playlists fit these categories of %s: %s", sample, ", ".join(counts))
    return table

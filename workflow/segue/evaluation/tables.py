"""The evaluation's tables, as the report and the CSV files show them."""

import logging
from pathlib import Path

import numpy as np
import polars as pl

from segue.data.corpus import Corpus
from segue.data.masking import Answers
from segue.data.queries import Queries
from segue.data.ranking import Ranking
from segue.data.store import Origin
from segue.evaluation.comparison import OVERALL, borda, differences, means
from segue.evaluation.metrics import METRICS, accuracy, beyond_accuracy

log = logging.getLogger(__name__)

# What accuracy hides is measured on the tracks that a listener would reach.
TOP = 100


def playlist_scores(rankings: dict[str, Ranking], queries: Queries, answers: Answers, corpus: Corpus) -> pl.DataFrame:
    labels = pl.DataFrame({"pid": queries.playlists["pid"], "category": answers.masks["category"]})
    return pl.concat(
        labels.hstack(accuracy(ranking.tracks, answers.hidden, corpus.track_artists)).select(
            pl.lit(name).alias("method"), pl.all()
        )
        for name, ranking in rankings.items()
    )


def score_sample(
    rankings: dict[str, Ranking], queries: Queries, answers: Answers, corpus: Corpus
) -> dict[str, pl.DataFrame]:
    """The tables scores, means, differences and methods of one sample."""
    scores = playlist_scores(rankings, queries, answers, corpus)
    averages = means(scores)
    overall = averages.filter(category=OVERALL).pivot("metric", list(METRICS), index="method", values="mean")
    hidden = [
        {"method": name} | beyond_accuracy(rankings[name].tracks, answers.hidden, corpus, TOP)
        for name in overall["method"]
    ]
    traits = pl.DataFrame(
        hidden, {"method": pl.String} | dict.fromkeys(["coverage", "popularity_bias", "artist_diversity"], pl.Float64)
    )
    methods = overall.join(borda(averages), "method", maintain_order="left").join(
        traits, "method", maintain_order="left"
    )
    return {"scores": scores, "means": averages, "differences": differences(scores), "methods": methods}


def write_csv(table: pl.DataFrame, path: Path, origin: Origin) -> None:
    (table.with_columns(synthetic=True) if origin.synthetic else table).write_csv(path)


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

"""The methods' scores, as the report and the CSV files show them."""

from collections.abc import Sequence
from pathlib import Path

import polars as pl

from segue.data.corpus import Corpus
from segue.data.masking import Answers
from segue.data.queries import Queries
from segue.data.ranking import Ranking
from segue.data.store import Origin
from segue.evaluation.comparison import OVERALL, borda, differences, means
from segue.evaluation.metrics import accuracy, beyond_accuracy, metric_names
from segue.evaluation.sample_tables import unknown_share

# What accuracy hides is measured on the tracks that a listener would reach.
TOP = 100


def playlist_scores(
    rankings: dict[str, Ranking], queries: Queries, answers: Answers, corpus: Corpus, cutoffs: Sequence[int] = ()
) -> pl.DataFrame:
    labels = pl.DataFrame({"pid": queries.playlists["pid"], "category": answers.masks["category"]})
    return pl.concat(
        labels.hstack(accuracy(ranking.tracks, answers.hidden, corpus.track_artists, cutoffs)).select(
            pl.lit(name).alias("method"), pl.all()
        )
        for name, ranking in rankings.items()
    )


def score_sample(
    rankings: dict[str, Ranking], queries: Queries, answers: Answers, corpus: Corpus, cutoffs: Sequence[int]
) -> dict[str, pl.DataFrame]:
    """The tables scores, means, differences and methods of one sample."""
    scores = playlist_scores(rankings, queries, answers, corpus, cutoffs)
    averages = means(scores)
    overall = averages.filter(category=OVERALL).pivot("metric", metric_names(cutoffs), index="method", values="mean")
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
    methods = methods.with_columns(unknown_share=pl.lit(unknown_share(answers, corpus), pl.Float64))
    return {"scores": scores, "means": averages, "differences": differences(scores), "methods": methods}


def write_csv(table: pl.DataFrame, path: Path, origin: Origin) -> None:
    (table.with_columns(synthetic=True) if origin.synthetic else table).write_csv(path)

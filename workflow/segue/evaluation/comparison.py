"""From each playlist's scores to means, paired intervals and the Borda order.

Scores come as a table of method, pid, category and the metrics. As on the leaderboard, where the
categories are equally large, the overall figure is the mean of the categories' means.
"""

import polars as pl
from scipy.special import stdtrit

from segue.evaluation.metrics import METRICS

OVERALL = "all"
BORDA_METRICS = {"r_precision_artist": False, "ndcg": False, "clicks": True}


def means(scores: pl.DataFrame) -> pl.DataFrame:
    """method, category, metric, playlists, mean, and the half-width of its 95% `interval`."""
    return _estimates(_long(scores), ["method"])


def differences(scores: pl.DataFrame) -> pl.DataFrame:
    """The same columns for each method minus each other (`against`), playlist by playlist."""
    long = _long(scores)
    tables = []
    for (name,), other in long.partition_by("method", as_dict=True).items():
        paired = long.filter(pl.col("method") != name).join(
            other.select("pid", "metric", theirs="value"), ["pid", "metric"], maintain_order="left"
        )
        tables.append(
            _estimates(
                paired.with_columns(against=pl.lit(name), value=pl.col("value") - pl.col("theirs")),
                ["method", "against"],
            )
        )
    return pl.concat(tables) if tables else _estimates(long.with_columns(against=pl.lit("")), ["method", "against"])


def borda(overall: pl.DataFrame) -> pl.DataFrame:
    """method, borda_points and borda_place: for each metric the last method gets 1 point, the next 2, and so on."""
    rows = overall.filter(pl.col("metric").is_in(list(BORDA_METRICS)), category=OVERALL)
    merit = pl.when(pl.col("metric").replace_strict(BORDA_METRICS)).then(-pl.col("mean")).otherwise("mean")
    points = rows.with_columns(points=merit.rank().over("metric")).group_by("method", maintain_order=True)
    table = points.agg(borda_points=pl.col("points").sum())
    return table.with_columns(borda_place=pl.col("borda_points").rank("min", descending=True))


def _long(scores: pl.DataFrame) -> pl.DataFrame:
    return scores.unpivot(list(METRICS), index=["method", "pid", "category"], variable_name="metric")


def _estimates(values: pl.DataFrame, keys: list[str]) -> pl.DataFrame:
    value = pl.col("value")
    strata = values.group_by(*keys, "category", "metric", maintain_order=True).agg(
        playlists=pl.len(), mean=value.mean(), variance=value.var() / pl.len(), freedom=pl.len().cast(pl.Float64) - 1
    )
    # A category of one playlist shows no spread of its own, and borrows the others'.
    variance = pl.col("variance").fill_null((pl.col("variance") * pl.col("playlists")).mean())
    overall = strata.group_by(*keys, "metric", maintain_order=True).agg(
        pl.col("playlists").sum(),
        pl.col("mean").mean(),
        variance=variance.mean() / pl.len(),
        freedom=(variance.sum() ** 2 / (variance**2 / pl.col("freedom").clip(1)).sum()).fill_nan(1),
    )
    table = pl.concat([strata, overall.with_columns(category=pl.lit(OVERALL))], how="diagonal")
    student = pl.Series(stdtrit(table["freedom"].to_numpy(), 0.975), nan_to_null=True)
    return table.with_columns(interval=student * pl.col("variance").sqrt()).drop("variance", "freedom")

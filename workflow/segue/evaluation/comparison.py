"""From each playlist's scores to means, paired intervals and the Borda order.

Scores come as a table of method, pid, category and the metrics, with the same playlists for every method. As on the
leaderboard, where the categories are equally large, the overall figure is the mean of the categories' means.
"""

from collections.abc import Iterator
from typing import Any, NamedTuple

import numpy as np
import polars as pl
from scipy.special import stdtrit

from segue.data.rows import Floats, Ints

OVERALL = "all"
LABELS = ("method", "pid", "category")
BORDA_METRICS = {"r_precision_artist": False, "ndcg": False, "clicks": True}
CELL = {"category": pl.String, "metric": pl.String, "playlists": pl.Int64, "mean": pl.Float64, "interval": pl.Float64}
MEANS = pl.Schema({"method": pl.String} | CELL)
DIFFERENCES = pl.Schema(
    {"method": pl.String, "against": pl.String} | CELL | {"change": pl.Float64, "change_interval": pl.Float64}
)


class Strata(NamedTuple):
    """One metric in some categories: their sizes, and for each the methods' means and covariance matrix."""

    sizes: Ints
    means: Floats
    covariances: Floats

    def only(self, category: int) -> Strata:
        return Strata(self.sizes[[category]], self.means[[category]], self.covariances[[category]])

    def interval(self, variances: Floats) -> Floats:
        """Student's half-width at 95% for the mean of the categories' means, with Welch's degrees of freedom.

        `variances` is categories by estimates, and holds the variance among a category's playlists.
        """
        sizes = self.sizes[:, None]
        if (sizes == 1).all():
            return np.full(variances.shape[1], np.nan)
        # A category of one playlist shows no spread of its own, and borrows the others'.
        variances = np.maximum(np.where(sizes > 1, variances, variances[self.sizes > 1].mean(axis=0)), 0) / sizes
        total, squares = variances.sum(axis=0), (variances**2 / np.maximum(sizes - 1, 1)).sum(axis=0)
        freedom = np.divide(total**2, squares, out=np.ones_like(total), where=squares > 0)
        return stdtrit(freedom, 0.975) * np.sqrt(total) / len(sizes)

    def variances(self, first: Ints, second: Ints, factor: Floats | float) -> Floats:
        """Those of a method's values minus `factor` times another's."""
        each = self.covariances
        return each[:, first, first] - 2 * factor * each[:, first, second] + factor**2 * each[:, second, second]


def means(scores: pl.DataFrame) -> pl.DataFrame:
    """method, category, metric, playlists, mean, and the half-width of its 95% `interval`."""
    methods = scores["method"].unique(maintain_order=True)
    tables = [
        {"method": methods, **cell, "mean": strata.means.mean(axis=0)}
        | {"interval": strata.interval(strata.covariances.diagonal(axis1=1, axis2=2))}
        for cell, strata in _cells(scores)
    ]
    return _stacked(tables, MEANS)


def differences(scores: pl.DataFrame) -> pl.DataFrame:
    """The same columns for each method minus each other (`against`), playlist by playlist.

    `change` is the difference as a share of the other's mean. Its interval allows for that mean being an estimate
    too: by the delta method, the ratio r of the means of a and b varies as the mean of (a - r b) over that of b.
    """
    methods = scores["method"].unique(maintain_order=True)
    first, second = np.nonzero(~np.eye(len(methods), dtype=np.bool_))
    tables = []
    for cell, strata in _cells(scores):
        mean = strata.means.mean(axis=0)
        base = np.where(mean[second] > 0, mean[second], np.nan)
        gap = mean[first] - mean[second]
        tables.append(
            {"method": methods.gather(first), "against": methods.gather(second), **cell, "mean": gap}
            | {"interval": strata.interval(strata.variances(first, second, 1)), "change": gap / base}
            | {"change_interval": strata.interval(strata.variances(first, second, mean[first] / base)) / base}
        )
    return _stacked(tables, DIFFERENCES)


def borda(overall: pl.DataFrame) -> pl.DataFrame:
    """method, borda_points and borda_place: for each metric the last method gets 1 point, the next 2, and so on."""
    rows = overall.filter(pl.col("metric").is_in(list(BORDA_METRICS)), category=OVERALL)
    merit = pl.when(pl.col("metric").replace_strict(BORDA_METRICS)).then(-pl.col("mean")).otherwise("mean")
    points = rows.with_columns(points=merit.rank().over("metric")).group_by("method", maintain_order=True)
    table = points.agg(borda_points=pl.col("points").sum())
    return table.with_columns(borda_place=pl.col("borda_points").rank("min", descending=True))


def _cells(scores: pl.DataFrame) -> Iterator[tuple[dict[str, Any], Strata]]:
    """Each metric in each category, and overall."""
    if not len(scores):
        return
    methods = scores["method"].unique(maintain_order=True)
    groups = {
        name: group.sort(pl.col("method").cast(pl.Enum(methods)), "pid")
        for (name,), group in scores.partition_by("category", as_dict=True).items()
    }
    sizes = np.array([len(group) // len(methods) for group in groups.values()])
    for metric in scores.drop(LABELS).columns:
        values = [group[metric].to_numpy().reshape(len(methods), -1) for group in groups.values()]
        covariances = [np.atleast_2d(np.cov(each, ddof=min(1, each.shape[1] - 1))) for each in values]
        whole = Strata(sizes, np.array([each.mean(axis=1) for each in values]), np.array(covariances))
        cells = {name: whole.only(place) for place, name in enumerate(groups)}
        for category, strata in (cells | {OVERALL: whole}).items():
            yield {"category": category, "metric": metric, "playlists": int(strata.sizes.sum())}, strata


def _stacked(tables: list[dict[str, Any]], schema: pl.Schema) -> pl.DataFrame:
    parts = [pl.DataFrame(table).cast(schema) for table in tables]
    return pl.concat([pl.DataFrame(schema=schema), *parts]).fill_nan(None)

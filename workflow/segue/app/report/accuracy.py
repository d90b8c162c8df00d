"""The report's tables of accuracy."""

import numpy as np
import polars as pl

from segue.app.report import published
from segue.app.report.results import HYBRID, MAIN, Results
from segue.data.masking import CATEGORIES
from segue.data.samples import CHALLENGE, REPORTED
from segue.evaluation.comparison import OVERALL, differences, means

# The paper's Figure 2 compares these with its hybrid.
TRACK_METHODS = ("s_knn", "item_cf", "idf_knn", "als_mf")
# Outside the challenge's categories, playlists are grouped by how many tracks they show: up to each of these, or more.
GIVEN_BOUNDS = (0, 1, 4, 9, 24, 99)


def is_full_mpd(results: Results) -> bool:
    corpus = results.table("samples").row(by_predicate=pl.col("sample") == CHALLENGE, named=True)
    return not results.origin.synthetic and published.MPD.items() <= corpus.items()


def table_3(results: Results) -> pl.DataFrame:
    ours = (
        results.table("samples")
        .select("sample", *published.TABLE_3)
        .unpivot(index="sample", variable_name="characteristic")
    )
    table = ours.join(published.table_3(), ["sample", "characteristic"], maintain_order="left")
    return table.with_columns(comparable=is_full_mpd(results))


def table_4(results: Results) -> pl.DataFrame:
    """Every method on every sample, best NDCG first, and then the rows that only the paper has."""
    keys = ["sample", "method"]
    intervals = _stacked(results, "means").filter(category=OVERALL, metric="ndcg")
    return (
        _stacked(results, "methods")
        .join(intervals.select(*keys, ndcg_interval="interval"), keys)
        .join(published.table_4(), keys, "full", coalesce=True)
        .sort("sample", "ndcg", "published_ndcg", "method", descending=[False, True, True, False], nulls_last=True)
        .with_columns(comparable=is_full_mpd(results))
    )


def clicks_by_seeds(results: Results) -> pl.DataFrame:
    """Figure 2: categories with the same number of seeds are pooled."""
    shown = [*TRACK_METHODS, HYBRID, MAIN]
    seeds = {category.name: str(category.seeds) for category in CATEGORIES if category.seeds}
    scores = results.table(f"{REPORTED}/scores").filter(pl.col("method").is_in(shown), pl.col("category").is_in(seeds))
    pooled = means(scores.select("method", "pid", pl.col("category").replace(seeds), "clicks"))
    return (
        pooled.filter(pl.col("category") != OVERALL, metric="clicks")
        .select("method", pl.col("category").cast(pl.Int32).alias("seeds"), "playlists", "interval", clicks="mean")
        .sort(pl.col("method").cast(pl.Enum(shown)), "seeds")
    )


def pairs(results: Results) -> list[tuple[str, str, str]]:
    """The sample, the method and the method that it must beat, for each comparison worth showing."""
    bases = [
        *((MAIN, name) for name in (results.strongest, HYBRID, *results.users_own) if name),
        (MAIN, "tuned"),
        ("tuned", HYBRID),
        *((name, results.methods[name].settings["base"]) for name in results.of_kind("reranker")),
        *(("creative", MAIN) for name in results.methods if name == "creative"),
        *((name, variant["method"]) for name, variant in results.config["variants"].items()),
        *((name, name.removesuffix("_searched")) for name in results.of_kind("searched")),
    ]
    outside = [
        (submission["sample"], name, against)
        for name, submission in results.config["outside"].items()
        for against in (HYBRID, MAIN)
    ]
    return [(REPORTED, *pair) for pair in dict.fromkeys(bases)] + outside


def comparisons(results: Results) -> pl.DataFrame:
    """Each of `pairs` by category and metric: both means, their paired difference, and what that shows."""
    wanted = pl.DataFrame(pairs(results), ["sample", "method", "against"], orient="row")
    return _judged(wanted, _stacked(results, "differences"), _stacked(results, "means"))


def by_tracks_given(results: Results) -> pl.DataFrame:
    """`main` against the strongest baseline, in the columns of `comparisons`, by how many tracks a query shows."""
    lows = [0, *(bound + 1 for bound in GIVEN_BOUNDS)]
    spans = [f"{low}" if low == high else f"{low} to {high}" for low, high in zip(lows, GIVEN_BOUNDS, strict=False)]
    labels = pl.Series([*spans, f"{lows[-1]} or more"])
    given = results.test.queries.playlists.sort("given")
    groups = given.select(
        pl.col("pid").cast(pl.Float64), category=labels.gather(np.searchsorted(GIVEN_BOUNDS, given["given"]))
    )
    scores = results.table(f"{REPORTED}/scores").filter(pl.col("method").is_in([MAIN, results.strongest]))
    scores = groups.join(scores.select("method", "pid", results.metrics.measure), "pid", maintain_order="left")
    gaps, averages = (table(scores).with_columns(sample=pl.lit(REPORTED)) for table in (differences, means))
    wanted = gaps.select("sample", "method", "against").filter(method=MAIN).unique()
    return _judged(wanted, gaps, averages).filter(pl.col("category") != OVERALL)


def _judged(wanted: pl.DataFrame, gaps: pl.DataFrame, averages: pl.DataFrame) -> pl.DataFrame:
    cell = ["sample", "category", "metric"]
    difference, interval = pl.col("difference"), pl.col("interval")
    verdict = (
        pl.when(interval.is_null())
        .then(pl.lit("too few playlists"))
        .when(difference.abs() <= interval)
        .then(pl.lit("no clear difference"))
        .when((difference > 0) != (pl.col("metric") == "clicks"))
        .then(pl.lit("better"))
        .otherwise(pl.lit("worse"))
    )
    return (
        wanted.join(gaps, wanted.columns, maintain_order="left_right")
        .rename({"mean": "difference"})
        .join(averages.select(*cell, "method", "mean"), [*cell, "method"], maintain_order="left")
        .join(averages.select(*cell, against="method", against_mean="mean"), [*cell, "against"], maintain_order="left")
        .with_columns(verdict=verdict)
    )


def candidate_recall(results: Results) -> pl.DataFrame:
    recall = results.ranker.get("candidate_recall", {})
    return pl.DataFrame(list(recall.items()), {"category": pl.String, "recall": pl.Float64}, orient="row")


def reranking(results: Results) -> pl.DataFrame:
    """A row for each re-ranker and threshold."""
    rows = []
    for name in results.of_kind("reranker"):
        facts = results.facts(f"evaluation/reranking/{name}")
        thresholds = facts.pop("thresholds")
        rows += [{"method": name} | facts | threshold for threshold in thresholds]
    return pl.DataFrame(rows)


def _stacked(results: Results, table: str) -> pl.DataFrame:
    return pl.concat(
        results.table(f"{sample}/{table}").select(pl.lit(sample).alias("sample"), pl.all()) for sample in results.scored
    )

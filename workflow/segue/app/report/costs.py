"""Time and memory, from the record that each job leaves."""

from collections.abc import Collection, Mapping
from datetime import UTC, datetime
from pathlib import Path
from typing import Any

import polars as pl

from segue.app.report.results import Results
from segue.data.samples import LOCAL, REPORTED, TRAINING, TUNING
from segue.methods import TUNED_KINDS, with_parts
from segue.pipeline.records import read_records

JOB = pl.Schema(
    dict.fromkeys(["rule", "method", "corpus", "queries"], pl.String)
    | {"seconds": pl.Float64, "cpu_seconds": pl.Float64, "peak_mb": pl.Int64, "ended": pl.Float64, "machine": pl.String}
)
# The rules that serve one method without naming it in a wildcard.
METHOD_OF_RULE = {"tune_weights": "tuned"}
# These name a method, but only use what it has ranked.
AFTERWARDS = ("write_submission", "measure_reranker")


def read_jobs(folder: Path, current: Mapping[str, Collection[str]]) -> pl.DataFrame:
    """The finished jobs. `current` lists today's values of `rule` and of wildcards, to leave out former jobs."""
    records = read_records(folder).values()
    jobs = [{"method": METHOD_OF_RULE.get(record["rule"])} | record["wildcards"] | record for record in records]
    return pl.DataFrame(
        [job for job in jobs if all(job.get(key) in (None, *values) for key, values in current.items())], JOB
    )


def circumstances(jobs: pl.DataFrame) -> dict[str, Any]:
    """The machines, the first and last day, and the wall seconds during which some job was running."""
    spans = jobs.drop_nulls("ended").select("ended", began=pl.col("ended") - pl.col("seconds")).sort("began")
    fresh = pl.col("ended") - pl.max_horizontal("began", pl.col("ended").cum_max().shift())
    days = {datetime.fromtimestamp(ended, UTC).date() for ended in spans["ended"]}
    return {
        "machines": jobs["machine"].drop_nulls().unique().sort().to_list(),
        "days": sorted({min(days), max(days)}) if days else [],
        "wall_seconds": spans.select(fresh.clip(0).sum()).item(),
    }


def by_rule(jobs: pl.DataFrame) -> pl.DataFrame:
    totals = jobs.group_by("rule").agg(
        pl.len().alias("jobs"), pl.col("seconds", "cpu_seconds").sum().round(3), pl.col("peak_mb").max()
    )
    return totals.sort("cpu_seconds", "rule", descending=[True, False])


def by_method(jobs: pl.DataFrame, results: Results) -> pl.DataFrame:
    """The measure beside the CPU seconds that it took to prepare each method and to rank the test with it."""
    local, measure = jobs.filter(~pl.col("rule").is_in(AFTERWARDS)), results.metrics.measure
    queries, method, corpus = pl.col("queries"), pl.col("method"), pl.col("corpus")
    for_tuning = (queries == TUNING) | (corpus == TRAINING[results.protocol][TUNING])

    def cost(name: str) -> tuple[str, float, float, int]:
        used = with_parts(name, results.methods)
        tuned = [each for each in used if results.methods[each].kind in TUNED_KINDS]
        parts = [part for each in tuned for part in results.parts(each)]
        tuned_on = [each for part in parts for each in with_parts(part, results.methods)]
        preparing = local.filter(
            method.is_in(used) & queries.is_null() & (corpus.fill_null(LOCAL) == LOCAL)
            | method.is_in(tuned_on) & for_tuning
        )
        ranking = local.filter(method.is_in(used), queries=REPORTED)
        peak = max([*preparing["peak_mb"], *ranking["peak_mb"]], default=0)
        return name, float(preparing["cpu_seconds"].sum()), float(ranking["cpu_seconds"].sum()), peak

    columns = ["method", "preparing_seconds", "ranking_seconds", "peak_mb"]
    costs = pl.DataFrame(list(map(cost, results.methods)), columns, orient="row")
    table = results.table(f"{REPORTED}/methods").select("method", measure).join(costs, "method")
    table = table.with_columns(cpu_seconds=pl.col("preparing_seconds") + pl.col("ranking_seconds"))
    return table.with_columns(pl.col("^.*_seconds$").round(3)).sort(
        measure, "method", descending=[results.metrics.higher_is_better, False]
    )

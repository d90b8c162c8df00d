"""What a job will cost at a given size, from the table of measured jobs, and what to ask for it."""

import csv
import math
from bisect import bisect_left
from collections import defaultdict
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

from segue.data.samples import SMALL

MEMORY_MARGIN = 1.25
# A job on a node runs under two Snakemake processes.
HEADROOM_MB = 500
# The table was measured on two threads. Each further one is allowed this share of the peak.
MEASURED_THREADS, THREAD_SHARE = 2, 0.05
TIME_MARGIN, SPARE_MINUTES = 3, 10
# What a rule is taken to cost for as long as the table lacks it.
ALIKE = {
    "ablate_signals": "train_ranker",
    "encode_titles": "fit_network",
    "export_sample": "hold_out_samples",
    "export_tables": "hold_out_samples",
    "ingest_crawl": "ingest_table",
    "ingest_queries": "ingest_table",
    "read_submission": "score_sample",
    "recommend_tracks": "rank_queries",
    "refresh_hybrid": "score_sample",
    "refresh_model": "fit_model",
    "write_recommendations": "write_submission",
    "search_settings": "fit_model",
}


class Cost(NamedTuple):
    entries: float
    cpu_seconds: float
    peak_mb: float

    def memory_mb(self, threads: int = 1, attempt: int = 1) -> int:
        peak = self.peak_mb * (1 + THREAD_SHARE * max(0, threads - MEASURED_THREADS))
        return math.ceil((MEMORY_MARGIN * peak + HEADROOM_MB) / 100) * 100 * attempt

    def minutes(self, times: float = 1, attempt: int = 1) -> int:
        """For `times` the work, as if on one thread: not every step of a job uses all that it has."""
        return math.ceil(TIME_MARGIN * times * self.cpu_seconds / 60 + SPARE_MINUTES) * attempt


def job_kind(rule: str, wildcards: Mapping[str, str]) -> str:
    """Jobs of one kind differ in size alone: `build_corpus`, `fit_model/als_mf`."""
    return "/".join([rule, *(wildcards[key] for key in ("method", "embedding") if key in wildcards)])


def job_entries(entries: float, wildcards: Mapping[str, str], batches: int) -> float:
    """How many of the source's entries a job works on."""
    if "batch" in wildcards:
        return entries / batches
    return entries / 10 if SMALL in map(wildcards.get, ("corpus", "queries", "sample")) else entries


def shard_count(wildcards: Mapping[str, str]) -> int:
    return int(wildcards.get("shard", "1-of-1").rpartition("-")[2])


def read_rows(table: Path) -> list[tuple[str, Cost, str]]:
    with table.open(newline="") as file:
        return [
            (row["job"], Cost(*(float(row[key]) for key in Cost._fields)), row["basis"]) for row in csv.DictReader(file)
        ]


@dataclass(frozen=True)
class Costs:
    """Each kind of job at some sizes, the smallest first."""

    kinds: dict[str, list[Cost]]

    @staticmethod
    def read(table: Path) -> Costs:
        kinds = defaultdict(list)
        for kind, cost, _ in sorted(read_rows(table)):
            kinds[kind].append(cost)
        return Costs(dict(kinds))

    def at(self, kind: str, entries: float) -> Cost:
        """An unknown kind costs as much as the dearest of its rule, of a rule alike, or of all."""
        rule = kind.partition("/")[0]
        candidates = [kind] if kind in self.kinds else self._of(rule) or self._of(ALIKE.get(rule)) or list(self.kinds)
        _, seconds, peaks = zip(*(_between(self.kinds[each], entries) for each in candidates), strict=True)
        return Cost(entries, max(seconds), max(peaks))

    def _of(self, rule: str | None) -> list[str]:
        return [kind for kind in self.kinds if kind.partition("/")[0] == rule]


def _between(known: list[Cost], entries: float) -> Cost:
    """A power law between two known sizes; no less than the smallest; in proportion beyond the largest."""
    place = bisect_left(known, entries, key=lambda cost: cost.entries)
    if place == 0:
        return known[0]
    if place == len(known):
        return Cost(*(value * entries / known[-1].entries for value in known[-1]))
    below, above = known[place - 1 : place + 1]
    way = math.log(entries / below.entries, above.entries / below.entries)
    return Cost(*(low * (high / low) ** way for low, high in zip(below, above, strict=True)))

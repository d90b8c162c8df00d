"""A results folder, as the report reads it."""

import json
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any

import polars as pl
import polars.selectors as cs

from segue.classes import is_ours
from segue.data import store
from segue.data.corpus import Corpus
from segue.data.layout import Layout
from segue.data.masking import Answers
from segue.data.queries import Queries
from segue.data.samples import LOCAL, REPORTED, scored_samples
from segue.data.store import Origin
from segue.evaluation.protocols.split import Sample
from segue.evaluation.settings import Metrics
from segue.methods import Method

MAIN, HYBRID = "main", "switch"
TEXT = ("sample", "method", "against", "category", "metric", "date")


@dataclass(frozen=True)
class Results:
    """`methods` are those of this run, and `lacking` says what each other one needed. `source` is the kind of input."""

    folder: Path
    config: dict[str, Any]
    methods: dict[str, Method]
    lacking: dict[str, str]
    source: str

    @cached_property
    def origin(self) -> Origin:
        return store.origin_of(Layout(self.folder).corpus())

    @property
    def protocol(self) -> str:
        return self.config["samples"]["protocol"]

    @property
    def scored(self) -> list[str]:
        return scored_samples(self.protocol)

    @cached_property
    def metrics(self) -> Metrics:
        return Metrics(**self.config["metrics"])

    @cached_property
    def training(self) -> Corpus:
        return Corpus.load(Layout(self.folder).corpus(LOCAL))

    @cached_property
    def test(self) -> Sample:
        layout, origin = Layout(self.folder), self.training.origin
        return Sample(
            store.load(layout.queries(REPORTED), Queries, origin), store.load(layout.answers(REPORTED), Answers, origin)
        )

    @property
    def users_own(self) -> list[str]:
        """The user's own methods, and the other systems that were scored on the reported sample."""
        written = [name for name, method in self.methods.items() if not is_ours(method.code)]
        return written + [name for name, each in self.config["outside"].items() if each["sample"] == REPORTED]

    @cached_property
    def strongest(self) -> str | None:
        """The baseline that scores best on the reported sample: a method of segue's that uses no learned ranker."""

        def is_baseline(name: str) -> bool:
            method = self.methods[name]
            return method.kind != "ranker" and is_ours(method.code) and all(map(is_baseline, method.parts))

        return next((name for name in self.ranked if name in self.methods and is_baseline(name)), None)

    @cached_property
    def ranked(self) -> list[str]:
        """All that was scored on the reported sample, the best by the measure first."""
        table, metrics = self.table(f"{REPORTED}/methods"), self.metrics
        return table.sort(metrics.measure, descending=metrics.higher_is_better, maintain_order=True)["method"].to_list()

    def parts(self, method: str) -> list[str]:
        return self.methods[method].parts

    def of_kind(self, kind: str) -> list[str]:
        return [name for name, method in self.methods.items() if method.kind == kind]

    def table(self, name: str) -> pl.DataFrame:
        """A CSV file of the evaluation. Types go by a column's name, since one may have no values."""
        table = pl.read_csv(self.folder / f"evaluation/{name}.csv", infer_schema=False, glob=False)
        return table.drop("synthetic", strict=False).cast({cs.exclude(TEXT): pl.Float64})

    def facts(self, name: str) -> dict[str, Any]:
        return json.loads((self.folder / f"{name}.json").read_bytes())

    @cached_property
    def ranker(self) -> dict[str, Any]:
        return self.facts("evaluation/ranker")

    def discovery_tables(self) -> dict[str, pl.DataFrame]:
        summary = self.folder / "discovery/summary"
        tables = {file.stem: pl.read_csv(file, glob=False) for file in summary.glob("*.csv")}
        tables |= {file.stem: pl.read_parquet(file, glob=False) for file in summary.glob("*.parquet")}
        return {f"discovery_{name}": table for name, table in tables.items()}

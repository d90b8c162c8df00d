"""A results folder, as the report reads it."""

import json
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any

import polars as pl
import polars.selectors as cs

from segue.data import store
from segue.data.store import Origin
from segue.methods import Method

# Nothing is tuned on this sample.
REPORTED = "large2"
# The headline's pair is fixed beforehand, not picked by its scores.
MAIN, BASELINE = "main", "switch"
TEXT = ("sample", "method", "against", "category", "metric")


@dataclass(frozen=True)
class Results:
    """`methods` are those of this run, and `lacking` says what each other one needed."""

    folder: Path
    config: dict[str, Any]
    methods: dict[str, Method]
    lacking: dict[str, str]

    @cached_property
    def origin(self) -> Origin:
        return store.origin_of(self.folder / "corpora/full")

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

"""Tabulate what the ranker loses without each group of features."""

import json

import polars as pl

from segue.data import store
from segue.errors import InputError
from segue.evaluation.tables import write_csv
from segue.hybrids.ranker.ablation import compared
from segue.pipeline.job import job

with job() as run:
    if not run.input.scores:
        raise InputError(f"there is no ranker to ablate: {json.loads(run.input.verdict.read_bytes())['reason']}")
    table = compared(pl.read_parquet(run.input.scores, glob=False))
    write_csv(table, run.output.table, store.origin_of(run.input.corpus))

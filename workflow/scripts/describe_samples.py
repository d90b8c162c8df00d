"""Describe the corpora and samples, as in the paper's Table 3, and say how full each category is."""

import polars as pl

from segue.data import store
from segue.data.corpus import Corpus
from segue.data.masking import Answers
from segue.data.queries import Queries
from segue.evaluation.sample_tables import sample_tables
from segue.evaluation.tables import write_csv
from segue.pipeline.job import job

with job() as run:
    corpora = {folder.name: Corpus.load(folder) for folder in run.input.corpora}
    queries = {folder.name: store.load(folder, Queries) for folder in run.input.queries}
    answers = {folder.name: store.load(folder, Answers) for folder in run.input.answers}
    quotas = pl.read_parquet(run.input.quotas, glob=False) if run.input.quotas else None
    for name, table in sample_tables(run.params.protocol, corpora, queries, answers, quotas).items():
        write_csv(table, getattr(run.output, name), corpora["full"].origin)

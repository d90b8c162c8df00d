"""Write the report's page, tables and figures."""

from pathlib import Path

import polars as pl

from segue.app.report.costs import read_jobs
from segue.app.report.page import Report
from segue.app.report.results import Results
from segue.data.ranking import Ranking
from segue.methods import available, declared
from segue.pipeline.job import job

with job() as run:
    folder, config = Path(run.params.results), run.params.config
    results = Results(folder, config, *available(declared(config), run.params.inputs_have), run.params.source)
    jobs = read_jobs(folder / "jobs", run.params.current)
    report = Report.of(results, jobs, Ranking.load(run.input.ranking), pl.read_parquet(run.input.checksums, glob=False))
    report.save(run.output.page, run.output.tables, run.output.figures)

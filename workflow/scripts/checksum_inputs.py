"""Take the inputs' checksums once, rather than for each report."""

from segue.app.report.provenance import checksums
from segue.pipeline.job import job

with job() as run:
    checksums(dict(zip(run.params.names, run.input.files, strict=True)), run.threads).write_parquet(
        run.output.checksums
    )

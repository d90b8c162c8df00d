"""Convert one batch of MPD slices."""

from pathlib import Path

from segue.pipeline.job import job
from segue.sources.mpd import read_slices
from segue.sources.slices import batches

with job() as run:
    source = Path(run.params.unstamped_source)
    files = batches(source, run.params.slices_per_batch)[int(run.wildcards.batch)]
    read_slices(source, files).save(run.output.part)

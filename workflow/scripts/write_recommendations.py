"""Join the shards of recommendations into one file."""

from segue.data import store
from segue.pipeline.job import job
from segue.recommending.output import read_shards, write_table

with job() as run:
    write_table(read_shards(run.input.shards), run.output.table, store.origin_of(run.input.corpus).synthetic)

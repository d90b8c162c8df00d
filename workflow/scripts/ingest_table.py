"""Make the corpus from a playlist table."""

from segue.data.parts import assemble
from segue.pipeline.job import job
from segue.sources.tables.playlists import read_playlists
from segue.sources.tables.settings import ReadSettings

with job() as run:
    assemble([read_playlists(run.input.table, ReadSettings.of(run.params.settings))]).save(run.output.corpus)

"""Make the corpus from a playlist table."""

from segue.data.parts import assemble
from segue.pipeline.job import job
from segue.sources.tables.playlists import read_playlists
from segue.sources.tables.settings import ReadSettings
from segue.sources.track_lists import read_catalogue

with job() as run:
    settings = ReadSettings.of(run.params.settings)
    catalogue = read_catalogue(run.input.tracks or None, settings)
    assemble([read_playlists(run.input.table, settings)], catalogue).save(run.output.corpus)

"""Make the corpus from a playlist table."""

from pathlib import Path

from segue.data.parts import assemble
from segue.pipeline.job import job
from segue.pipeline.shrinkage import check_shrinkage
from segue.sources.tables.playlists import read_playlists
from segue.sources.tables.settings import ReadSettings
from segue.sources.track_lists import read_catalogue

with job() as run:
    settings = ReadSettings.of(run.params.settings)
    catalogue = read_catalogue(run.input.tracks or None, settings)
    corpus = assemble([read_playlists(run.input.table, settings)], catalogue)
    if run.params.unstamped_refresh:
        check_shrinkage(corpus, Path(run.params.results))
    corpus.save(run.output.corpus)

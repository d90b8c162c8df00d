"""Join the batches of slices into one corpus."""

from pathlib import Path

from segue.data.parts import assemble
from segue.pipeline.job import job, log
from segue.pipeline.shrinkage import check_shrinkage
from segue.sources.tables.settings import ReadSettings
from segue.sources.track_lists import read_catalogue

with job() as run:
    corpus = assemble(run.input.parts, read_catalogue(run.input.tracks or None, ReadSettings.of(run.params.settings)))
    if run.params.unstamped_refresh:
        check_shrinkage(corpus, Path(run.params.results))
    corpus.save(run.output.corpus)
    log.info("%d playlists, %d tracks", corpus.size, len(corpus.track_counts))

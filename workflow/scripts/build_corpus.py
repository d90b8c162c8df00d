"""Join the batches of slices into one corpus."""

from segue.data.parts import assemble
from segue.pipeline.job import job, log
from segue.sources.tables.settings import ReadSettings
from segue.sources.track_lists import read_catalogue

with job() as run:
    corpus = assemble(run.input.parts, read_catalogue(run.input.tracks or None, ReadSettings.of(run.params.settings)))
    corpus.save(run.output.corpus)
    log.info("%d playlists, %d tracks", corpus.size, len(corpus.track_counts))

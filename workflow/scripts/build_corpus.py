"""Join the batches of slices into one corpus."""

from segue.data.parts import assemble
from segue.pipeline.job import job, log

with job() as run:
    corpus = assemble(run.input.parts)
    corpus.save(run.output.corpus)
    log.info("%d playlists, %d tracks", corpus.size, len(corpus.track_counts))

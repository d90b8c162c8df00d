"""Make the corpus from a playlist table."""

from segue.data.parts import assemble
from segue.pipeline.job import job, log
from segue.sources.playlist_table import PlaylistTable

with job() as run:
    corpus = assemble([PlaylistTable.open(run.input.table, run.params.columns).read()])
    corpus.save(run.output.corpus)
    log.info("%d playlists, %d tracks", corpus.size, len(corpus.track_counts))

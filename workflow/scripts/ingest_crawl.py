"""Make a corpus of the playlists that a crawl has so far."""

from pathlib import Path

from segue.data.parts import assemble
from segue.pipeline.job import job, log
from segue.sources.spotify.tables import read_parts
from segue.sources.tables.settings import ReadSettings
from segue.sources.track_lists import read_catalogue

with job() as run:
    parts = []
    for number, part in enumerate(read_parts(Path(run.params.unstamped_folder))):
        parts.append(run.output.corpus.with_name(f"part-{number}"))
        part.save(parts[-1])
    corpus = assemble(parts, read_catalogue(run.input.tracks or None, ReadSettings.of(run.params.settings)))
    corpus.save(run.output.corpus)
    log.info("%d playlists, %d tracks", corpus.size, len(corpus.track_counts))

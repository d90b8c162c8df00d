"""Generate the synthetic playlists, challenge set, audio features and artist genres."""

from segue.pipeline.job import job
from segue.sources.demo.files import write_demo

with job() as run:
    files = run.output.playlists, run.output.challenge, run.output.audio_features, run.output.artist_genres
    write_demo(*files, **run.params.settings, threads=run.threads)

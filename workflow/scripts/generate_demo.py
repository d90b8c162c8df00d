"""Generate the synthetic playlists, challenge set, audio features and artist genres."""

from segue.pipeline.job import job
from segue.sources.demo.files import Demo

with job() as run:
    files = run.output.playlists, run.output.challenge, run.output.audio_features, run.output.artist_genres
    demo = Demo.draw(run.params.playlists, run.params.seed, run.threads)
    demo.write(*files, challenge=run.params.challenge, threads=run.threads)

"""Run word2vec on the training playlists."""

from segue.data import store
from segue.data.filtering import Filtered
from segue.embeddings.word2vec import train_track_vectors
from segue.pipeline.job import job

with job() as run:
    data = store.load(run.input.data, Filtered)
    tracks = train_track_vectors(data.sequences.take(data.training), run.params.seed, **run.params.settings)
    store.save(tracks, run.output.tracks, store.origin_of(run.input.data), run.params.settings)

"""Embed every filtered playlist, index them, and check the index against exact search."""

from segue.data import store
from segue.data.filtering import Filtered
from segue.embeddings.embedding import load_embedding
from segue.embeddings.index import build_index
from segue.pipeline.job import job

with job() as run:
    data, origin = store.load(run.input.data, Filtered), store.origin_of(run.input.data)
    vectors = load_embedding(run.input.embedding, origin).embed(data.sequences)
    description = build_index(
        vectors, data.playlists, data.sequences, run.output.forest, run.threads, run.params.seed, **run.params.settings
    )
    store.save(description, run.output.forest, origin, run.params.settings)

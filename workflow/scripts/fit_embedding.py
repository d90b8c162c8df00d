"""Fit one embedding, and score it on the validation playlists."""

import json
from pathlib import Path

from segue.classes import class_named
from segue.data import store
from segue.data.corpus import Corpus
from segue.data.filtering import Filtered
from segue.embeddings.embedding import Embedding, Material, TrackVectors
from segue.evaluation.halves import halves, merit, reciprocal_ranks
from segue.pipeline.job import job

with job() as run:
    corpus, data = Corpus.load(run.input.corpus), store.load(run.input.data, Filtered)
    training, validation = data.sequences.take(data.training), data.sequences.take(data.validation)

    def judge(embedding: Embedding) -> float:
        return float(reciprocal_ranks(embedding.embed, *halves(validation)).mean())

    # No output, because those are deleted when a job fails. The stamp keeps other code from resuming it.
    checkpoint = Path(run.params.unstamped_checkpoints, f"{run.wildcards.embedding}.{run.params.stamp}.npz")
    tracks = store.load(run.input.tracks, TrackVectors)
    material = Material(training, validation, tracks, corpus.track_artists, judge, checkpoint, run.params.seed)
    embedding = class_named(run.params.code).fit(material, **run.params.settings)
    store.save(embedding, run.output.embedding, corpus.origin, run.params.settings)
    run.output.score.write_text(json.dumps({"format": store.FORMAT, "merit": merit(embedding.embed, validation)}))

for finished in checkpoint.parent.glob(f"{run.wildcards.embedding}.*"):
    finished.unlink()

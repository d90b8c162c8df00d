"""Choose the embedding that best finds the next ten tracks of the validation playlists."""

import json

from segue.data import store
from segue.embeddings.choice import Choice
from segue.pipeline.job import job

with job() as run:
    scores = {path.stem: json.loads(path.read_bytes())["merit"] for path in run.input.scores}
    store.save(Choice.of(scores), run.output.choice, store.origin_of(run.input.corpus))

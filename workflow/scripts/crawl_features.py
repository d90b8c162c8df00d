"""Fetch the tracks' audio features: of a corpus, or of the crawl's own playlists."""

import json
from pathlib import Path

from segue.data.corpus import Corpus
from segue.pipeline.job import job
from segue.sources.spotify.crawls import crawl_features
from segue.sources.spotify.settings import Settings
from segue.sources.spotify.wanted import wanted_tracks

with job() as run:
    tracks = wanted_tracks(Corpus.load(run.input.corpus)) if run.input.corpus else None
    summary = crawl_features(Path(run.params.folder), Settings.of(run.params.settings), tracks)
    run.output.summary.write_text(json.dumps(summary, indent=1))

"""Search for playlists by genre, and fetch them."""

import json
from pathlib import Path

from segue.pipeline.job import job
from segue.sources.spotify.crawls import crawl_playlists
from segue.sources.spotify.settings import Settings
from segue.sources.spotify.terms import read_terms

with job() as run:
    terms = read_terms(Path(run.params.terms).expanduser())
    summary = crawl_playlists(Path(run.params.folder), Settings.of(run.params.settings), terms)
    run.output.summary.write_text(json.dumps(summary, indent=1))

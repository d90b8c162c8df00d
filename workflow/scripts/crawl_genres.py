"""Fetch the artists' genres: of a corpus, or of the crawl's own playlists."""

import json
from pathlib import Path

from segue.data.corpus import Corpus
from segue.pipeline.job import job
from segue.sources.spotify.crawls import crawl_genres
from segue.sources.spotify.settings import Settings
from segue.sources.spotify.wanted import wanted_artists

with job() as run:
    artists = wanted_artists(Corpus.load(run.input.corpus)) if run.input.corpus else None
    summary = crawl_genres(Path(run.params.folder), Settings.of(run.params.settings), artists)
    run.output.summary.write_text(json.dumps(summary, indent=1))

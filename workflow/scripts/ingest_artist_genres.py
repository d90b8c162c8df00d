"""Match the artist genres of a table or a crawl to the corpus."""

from pathlib import Path

from segue.data.corpus import Corpus
from segue.pipeline.job import job
from segue.sources.side_tables import match_genres, read_genres
from segue.sources.spotify.tables import crawled_genres

with job() as run:
    source = Path(run.params.unstamped_source)
    genres = crawled_genres(source.parent) if run.params.revision else read_genres(source)
    match_genres(genres, Corpus.load(run.input.corpus), str(source)).write_parquet(run.output.table)

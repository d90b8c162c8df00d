"""Match the table of artist genres to the corpus."""

from segue.data.corpus import Corpus
from segue.pipeline.job import job
from segue.sources.side_tables import match_genres, read_genres

with job() as run:
    genres = read_genres(run.input.table)
    match_genres(genres, Corpus.load(run.input.corpus), str(run.input.table)).write_parquet(run.output.table)

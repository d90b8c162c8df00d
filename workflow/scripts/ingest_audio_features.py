"""Match the table of audio features to the corpus."""

from segue.data.corpus import Corpus
from segue.pipeline.job import job
from segue.sources.side_tables import match_features, read_features

with job() as run:
    features = read_features(run.input.table)
    match_features(features, Corpus.load(run.input.corpus), str(run.input.table)).write_parquet(run.output.table)

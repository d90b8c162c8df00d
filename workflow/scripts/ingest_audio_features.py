"""Match the audio features of a table or a crawl to the corpus."""

from pathlib import Path

from segue.data.corpus import Corpus
from segue.pipeline.job import job
from segue.sources.side_tables import match_features, read_features
from segue.sources.spotify.tables import crawled_features

with job() as run:
    source = Path(run.params.unstamped_source)
    features = crawled_features(source.parent) if run.params.revision else read_features(source)
    match_features(features, Corpus.load(run.input.corpus), str(source)).write_parquet(run.output.table)

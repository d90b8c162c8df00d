"""Train the ranker's network without one group of features, and score it on playlists held back."""

import polars as pl

from segue.data import store
from segue.hybrids.ranker.ablation import divided, estimated_ndcg
from segue.hybrids.ranker.examples import Examples
from segue.hybrids.ranker.training import train
from segue.pipeline.job import job

with job() as run:
    training, held = divided(store.load(run.input.examples, Examples))
    ndcg = estimated_ndcg(train(training, **run.params.training, dropped=[run.wildcards.group]), held)
    pl.DataFrame({"without": run.wildcards.group, "playlist": held.playlists, "ndcg": ndcg}).write_parquet(
        run.output.scores
    )

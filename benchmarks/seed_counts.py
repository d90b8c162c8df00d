"""`main` against `tuned` on LARGE2's playlists, with numbers of seeds that the challenge lacks and no declared length.

python -m benchmarks.seed_counts RESULTS, after the target `evaluate`
"""

import sys
from dataclasses import replace
from pathlib import Path

import polars as pl

from segue.data import store
from segue.data.corpus import Corpus
from segue.data.masking import masked
from segue.data.queries import Queries
from segue.data.samples import REPORTED
from segue.evaluation.comparison import OVERALL, differences
from segue.evaluation.tables import playlist_scores
from segue.recommender import load


def main():
    results = Path(sys.argv[1])
    whole, methods = (
        Corpus.load(results / "corpora/full"),
        {name: load(results, name, "local") for name in ("main", "tuned")},
    )
    local, playlists = methods["main"].corpus, store.load(results / f"queries/{REPORTED}", Queries).playlists
    for seeds in (3, 15, 60):
        masks = playlists.select(playlist="pid", seeds=seeds, titled=True, scattered=False, category=pl.lit("any"))
        queries, answers = masked(whole, masks, local.track_counts > 0, 0)
        queries = replace(queries, playlists=queries.playlists.with_columns(length=pl.lit(None, pl.Int32)))
        scores = playlist_scores(
            {name: method.rank(queries) for name, method in methods.items()}, queries, answers, local
        )
        base = scores.filter(method="tuned")["ndcg"].mean()
        gap = differences(scores).filter(method="main", metric="ndcg", category=OVERALL).row(0, named=True)
        margin = f"{gap['mean'] / base:+.1%} ±{gap['interval'] / base:.1%}"
        print(f"{seeds} seeds, {len(queries)} playlists: tuned {base:.4f}, main {margin}")


if __name__ == "__main__":
    main()

"""What each group of features contributes, measured on training playlists that are held back."""

import numpy as np
import polars as pl
from scipy.special import stdtrit

from segue.data.ranking import DEPTH
from segue.data.rows import Floats
from segue.hybrids.ranker.examples import BATCH, Examples
from segue.hybrids.ranker.features import CONTEXT, TRACK_FEATURES
from segue.hybrids.ranker.network import Network

WHOLE = "nothing"
GROUPS = [WHOLE, *sorted({name.partition(".")[0] for name in TRACK_FEATURES + CONTEXT})]
HELD_BACK = 3


def divided(examples: Examples) -> tuple[Examples, Examples]:
    """Those to train on, and those of every third ordinary playlist: far more queries than a sample has."""
    held = examples.ordinary & (examples.playlists % HELD_BACK == 0)
    return examples.take(~held), examples.take(held)


def estimated_ndcg(network: Network, examples: Examples) -> Floats:
    """Examples keep a sample of the candidates, so a track's rank is the weight of those above it."""
    gains = []
    for start in range(0, len(examples.context), BATCH):
        batch = examples.take(slice(start, start + BATCH))
        chances = network.chances(batch.features.astype(np.float32), batch.context)[..., 0]
        # The sample lists the hidden tracks first, so they must not win ties.
        order = np.lexsort((batch.relevant, -chances))
        weights, relevant = np.take_along_axis(batch.weights, order, 1), np.take_along_axis(batch.relevant, order, 1)
        above = np.cumsum(weights, axis=1) - weights
        gains.append(np.sum(relevant * (above < DEPTH) / np.log2(above + 2), axis=1))
    return np.concatenate(gains) / examples.ideal_gain


def compared(scores: pl.DataFrame) -> pl.DataFrame:
    """From without, playlist and ndcg. A playlist's queries are alike, so the interval pairs whole playlists."""
    each = scores.group_by("without", "playlist", maintain_order=True).agg(pl.col("ndcg").sum(), queries=pl.len())
    paired = each.join(each.filter(without=WHOLE).select("playlist", whole="ndcg"), "playlist", maintain_order="left")
    gap, queries = pl.col("ndcg") - pl.col("whole"), pl.col("queries")
    spread = (gap - queries * gap.sum() / queries.sum()).std() * pl.len().sqrt()
    return paired.group_by("without", maintain_order=True).agg(
        queries.sum(),
        pl.col("ndcg").sum() / queries.sum(),
        difference=gap.sum() / queries.sum(),
        interval=stdtrit(each["playlist"].n_unique() - 1, 0.975) * spread / queries.sum(),
    )

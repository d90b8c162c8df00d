"""What each signal's features contribute, measured on training playlists that are held back."""

import numpy as np
import polars as pl
from scipy.special import stdtrit

from segue.compiled import side_by_side
from segue.data.corpus import Corpus
from segue.data.ranking import DEPTH
from segue.data.rows import Floats
from segue.data.vectors import blocks
from segue.errors import InputError
from segue.models.neural import Neural
from segue.ranker.batch import BATCH
from segue.ranker.examples import Examples, build_examples
from segue.ranker.features import Tables
from segue.ranker.plan import plan, too_few
from segue.ranker.scorer import Weights
from segue.ranker.settings import RankerSettings
from segue.ranker.training import train

WHOLE = "nothing"
HELD_BACK = 3


def ablate(corpus: Corpus, settings: RankerSettings, networks: list[Neural], tables: Tables) -> pl.DataFrame:
    """Train the scorer without each signal in turn. The candidates stay those that all signals offer."""
    if reason := too_few(corpus, settings):
        raise InputError(f"there is no ranker to ablate: {reason}")
    training, held = divided(build_examples(corpus, plan(corpus, settings), settings, networks, tables))

    def scores(signal: str) -> pl.DataFrame:
        ndcg = estimated_ndcg(train(training, settings, dropped=[signal]), held)
        return pl.DataFrame({"without": signal, "playlist": held.playlists, "ndcg": ndcg})

    return compared(pl.concat(side_by_side(scores, [WHOLE, *settings.signals, *settings.outside_data])))


def divided(examples: Examples) -> tuple[Examples, Examples]:
    """Those to train on, and those of every third ordinary playlist: far more queries than a sample has."""
    held = examples.ordinary & (examples.playlists % HELD_BACK == 0)
    return examples.take(~held), examples.take(held)


def estimated_ndcg(trained: Weights, examples: Examples) -> Floats:
    """Examples keep a sample of the candidates, so a track's rank is the weight of those above it."""
    columns = [examples.candidate_features.index(name) for name in trained.candidate_features]
    context = [examples.query_features.index(name) for name in trained.query_features]
    gains = []
    for rows in blocks(len(examples), BATCH):
        batch = examples.take(rows)
        shifts = trained.scorer.shifts(batch.context[:, None, context])
        logits = trained.scorer.logits(batch.features[..., columns].astype(np.float32), shifts)[..., 0]
        # Hidden tracks are always in the sample, so they must not win ties.
        order = np.lexsort((batch.relevant, -logits))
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

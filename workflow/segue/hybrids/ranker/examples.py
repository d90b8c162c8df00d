"""Training examples: masked playlists described by a corpus that holds nothing of them."""

from dataclasses import dataclass, fields

import numpy as np
import polars as pl
from tqdm import tqdm

from segue.compiled import in_batches
from segue.data.corpus import Corpus
from segue.data.masking import Answers, masked
from segue.data.queries import Queries
from segue.data.rows import Flags, Floats, Ints, Rows
from segue.evaluation.metrics import hits, ideal_gain
from segue.hybrids.ranker.features import describe
from segue.hybrids.ranker.index import Index

KEPT = 256
BATCH = 64


@dataclass(frozen=True)
class Examples:
    """Queries by KEPT candidates: the hidden ones, and a sample of the rest that each stand for `weights` of them."""

    features: Floats
    relevant: Flags
    artist_relevant: Flags
    weights: Floats
    context: Floats
    ordinary: Flags
    ideal_gain: Floats
    playlists: Ints

    def take(self, queries: Flags | slice) -> "Examples":
        return Examples(*(getattr(self, field.name)[queries] for field in fields(Examples)))

    @staticmethod
    def concat(parts: list["Examples"]) -> "Examples":
        return Examples(*(np.concatenate([getattr(part, field.name) for part in parts]) for field in fields(Examples)))


def build_examples(
    corpus: Corpus, masks: pl.DataFrame, neighbours: int, candidates: int, most_followers: int, seed: int
) -> Examples:
    parts = []
    for fold in tqdm(masks.sort("fold", maintain_order=True).partition_by("fold"), "folds", delay=10, mininterval=10):
        index = Index.of(corpus.without(fold["playlist"].to_numpy()), most_followers)
        queries, answers = masked(corpus, fold, index.counts > 0, seed)
        table = queries.playlists.with_columns(length=pl.when(answers.masks["declared"]).then("length"))
        parts += _describe_fold(
            index, Queries(table, queries.seeds, queries.positions), answers, neighbours, candidates, seed
        )
    return Examples.concat(parts)


def _describe_fold(
    index: Index, queries: Queries, answers: Answers, neighbours: int, candidates: int, seed: int
) -> list[Examples]:
    # Each query takes its luck from one stream at its own place, so that batches and threads change nothing.
    luck = 1 - np.random.default_rng(seed).random(len(queries) + candidates)

    def batch(start: int, stop: int) -> Examples:
        rows = np.arange(start, stop)
        hidden, (tracks, features, context) = (
            answers.hidden.take(rows),
            describe(index, queries.take(rows), neighbours, candidates),
        )
        relevant = hits(tracks, hidden)
        kept, weights = _sample(tracks, relevant, luck[rows[:, None] + np.arange(candidates)])
        chosen = np.arange(len(rows))[:, None], kept
        return Examples(
            features[chosen].astype(np.float16),
            relevant[chosen],
            _artist_hits(index, tracks[chosen], hidden),
            weights,
            context,
            answers.masks["ordinary"].to_numpy()[rows],
            ideal_gain(hidden).astype(np.float32),
            answers.masks["playlist"].to_numpy()[rows],
        )

    return in_batches(batch, len(queries), BATCH, "examples")


def _sample(tracks: Ints, relevant: Flags, luck: Floats) -> tuple[Ints, Floats]:
    """Priority sampling, with better chances for early candidates: the weights make sums unbiased."""
    sizes = np.where(relevant, 1e6, (tracks >= 0) / (np.arange(tracks.shape[1]) + 100))
    order = np.argsort(-sizes / luck, axis=1, kind="stable")
    bar = np.take_along_axis(sizes / luck, order[:, KEPT : KEPT + 1], 1)
    sizes = np.take_along_axis(sizes, order[:, :KEPT], 1)
    return order[:, :KEPT], np.where(sizes > 0, np.maximum(1, bar / np.maximum(sizes, 1e-9)), 0).astype(np.float32)


def _artist_hits(index: Index, tracks: Ints, hidden: Rows) -> Flags:
    artists = np.where((tracks >= 0) & (index.artist_shares[tracks] > 0), index.track_artists[tracks], -1)
    return hits(artists, hidden._replace(ids=index.track_artists[hidden.ids], width=index.artist_tracks.height))

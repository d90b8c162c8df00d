"""Training examples: masked playlists, described by a corpus that holds nothing of them."""

from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, fields, replace
from typing import Any

import numpy as np
import polars as pl

from segue.compiled import in_batches
from segue.data.corpus import Corpus
from segue.data.masking import Answers, masked
from segue.data.queries import Queries
from segue.data.ranking import Ranking
from segue.data.rows import Flags, Floats, Ints, Rows
from segue.evaluation.metrics import hits, ideal_gain
from segue.models.neural import Neural
from segue.progress import progress
from segue.ranker.batch import BATCH, Batch
from segue.ranker.features import Describer, Tables
from segue.ranker.scorer import stacked
from segue.ranker.settings import RankerSettings

# Each query keeps room for `negatives` candidates beside the hidden tracks of this share of the queries, up to a limit.
ROOMY_SHARE, MOST_KEPT = 0.9, 256
# A candidate's priority is 1 / (its place + this), and a hidden track's is so high that it is always kept.
PLACE_OFFSET, HIDDEN_PRIORITY = 100, 1e6
# Where the corpus has a catalogue, this share of the tracks plays the part of new ones in each fold.
UNRELEASED_SHARE = 0.1


@dataclass(frozen=True)
class Examples:
    """Queries by kept candidates: the hidden ones, and a sample of the rest that each stand for `weights` of them.

    The last axis of `features` has the `candidate_features`, and that of `context` the `query_features`.
    """

    candidate_features: list[str]
    query_features: list[str]
    features: Floats
    context: Floats
    relevant: Flags
    artist_relevant: Flags
    weights: Floats
    ordinary: Flags
    ideal_gain: Floats
    playlists: Ints

    def __len__(self) -> int:
        return len(self.playlists)

    def take(self, queries: Flags | Ints | slice) -> Examples:
        return replace(self, **{name: getattr(self, name)[queries] for name in ARRAYS})

    @staticmethod
    def concat(parts: list[Examples]) -> Examples:
        arrays: dict[str, Any] = {name: np.concatenate([getattr(part, name) for part in parts]) for name in ARRAYS}
        return replace(parts[0], **arrays)


ARRAYS = [field.name for field in fields(Examples) if not field.name.endswith("_features")]


def build_examples(
    corpus: Corpus, masks: pl.DataFrame, settings: RankerSettings, networks: Sequence[Neural], tables: Tables
) -> Examples:
    """Each fold is described by an index without its playlists, and by the network that has not seen them."""

    def prepare(fold: pl.DataFrame) -> tuple[Describer, Queries, Answers]:
        rng = np.random.default_rng([settings.seed, fold["fold"][0]])
        rest = corpus.without(fold["playlist"].to_numpy())
        queries, answers = masked(corpus, fold, rest.track_counts > 0, settings.seed)
        if corpus.new_tracks.any():
            rest = _with_unreleased(rest, rng)
        describer = Describer.of(rest, settings, networks[fold["network"][0] :][:1], tables)
        return describer, _as_users_ask(queries, answers.masks, corpus, rng), answers

    hidden = corpus.playlist_lengths[masks["playlist"].to_numpy()] - masks["seeds"].to_numpy()
    size = min(settings.negatives + int(np.quantile(hidden, ROOMY_SHARE)), MOST_KEPT)
    parts, folds = [], masks.sort("fold", maintain_order=True).partition_by("fold")
    # Indexing keeps to one thread, so it runs ahead of the describing.
    with ThreadPoolExecutor(1) as indexer:
        for prepared in progress(indexer.map(prepare, folds), "examples", len(folds)):
            parts += _describe_fold(*prepared, size, settings.seed)
    return Examples.concat(parts)


def _with_unreleased(corpus: Corpus, rng: np.random.Generator) -> Corpus:
    """With some tracks taken out of all playlists and called new, so that new tracks can be hidden ones.

    They take the place of as many of the catalogue's own. The rest of those stay, and are never hidden, so the
    larger a catalogue is, the less is hoped of each of its tracks.
    """
    draws, new, lists = rng.random(len(corpus.track_counts)), corpus.new_tracks, corpus.sequences
    unreleased = (draws < UNRELEASED_SHARE) & (corpus.track_counts > 0)
    staying = new & (draws > unreleased.sum() / new.sum())
    flagged = replace(corpus, tracks=corpus.tracks.with_columns(new=pl.Series(unreleased | staying)))
    return flagged.with_sequences(corpus.playlists, lists.keep(~unreleased[lists.ids]))


def _as_users_ask(queries: Queries, masks: pl.DataFrame, corpus: Corpus, rng: np.random.Generator) -> Queries:
    """Some without a declared length, and some with songs that are known only by their artist."""
    seeds, artists = queries.seeds, corpus.track_artists[queries.seeds.ids]
    unknown = (rng.random(len(artists)) < masks["unknown"].to_numpy()[seeds.owners]) & (artists >= 0)
    facts = queries.playlists.with_columns(length=pl.when(masks["declared"]).then("length"))
    return Queries.of(facts, seeds._replace(ids=np.where(unknown, -1, seeds.ids)), queries.positions, corpus, artists)


def _describe_fold(describer: Describer, queries: Queries, answers: Answers, size: int, seed: int) -> list[Examples]:
    # Each query reads one stream of draws from its own place, so that batches and threads change nothing.
    draws = 1 - np.random.default_rng(seed).random(len(queries) + describer.candidates)

    def describe(start: int, stop: int) -> Examples:
        rows = np.arange(start, stop)
        own_draws = draws[rows[:, None] + np.arange(describer.candidates)]
        return _examples(describer, queries.take(rows), answers.hidden.take(rows), answers.masks[rows], own_draws, size)

    return in_batches(describe, len(queries), BATCH, None) if len(queries) else []


def _examples(
    describer: Describer, queries: Queries, hidden: Rows, masks: pl.DataFrame, draws: Floats, size: int
) -> Examples:
    search, offers, candidates = describer.search(queries)
    ranked = Ranking.of_rows(candidates, describer.candidates)
    kept, weights = priority_sample(ranked.tracks, hits(ranked.tracks, hidden), draws, size)
    sample = Ranking(np.take_along_axis(ranked.tracks, kept, 1), np.take_along_axis(ranked.scores, kept, 1))
    described = describer.features(Batch.around(search, offers, sample.rows(candidates.width)))

    names, held = list(described.candidates), sample.tracks >= 0
    features = np.zeros((len(queries), size, len(names)), np.float16)
    features[held] = stacked(described.candidates, names, int(held.sum())).T
    artists = describer.index.artists
    credited = held & (artists.of_track[sample.tracks] != artists.none)
    return Examples(
        candidate_features=names,
        query_features=list(described.queries),
        features=features,
        context=stacked(described.queries, list(described.queries), len(queries)).T,
        relevant=hits(sample.tracks, hidden),
        artist_relevant=hits(np.where(credited, artists.of_track[sample.tracks], -1), artists.beside(hidden)),
        weights=weights,
        ordinary=masks["ordinary"].to_numpy(),
        ideal_gain=ideal_gain(hidden).astype(np.float32),
        playlists=masks["playlist"].to_numpy(),
    )


def priority_sample(tracks: Ints, relevant: Flags, draws: Floats, size: int) -> tuple[Ints, Floats]:
    """The places of `size` of each query's tracks, and weights under which their sums estimate those over all.

    This is priority sampling (Duffield, Lund and Thorup), with uniform `draws`.
    """
    priorities = np.where(relevant, HIDDEN_PRIORITY, (tracks >= 0) / (np.arange(tracks.shape[1]) + PLACE_OFFSET))
    keys = priorities / draws
    order = np.argpartition(-keys, size, axis=1)
    kept, threshold = np.sort(order[:, :size]), np.take_along_axis(keys, order[:, [size]], 1)
    priorities = np.take_along_axis(priorities, kept, 1)
    weights = np.maximum(1, threshold / np.maximum(priorities, 1e-9))
    return kept, np.where(priorities > 0, weights, 0).astype(np.float32)

"""Turning whole playlists into queries with answers, as the challenge did."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
import polars as pl

from segue.data.corpus import Corpus, numbers
from segue.data.queries import Queries
from segue.data.rows import Flags, Ints, Rows


class Category(NamedTuple):
    name: str
    seeds: int
    titled: bool
    scattered: bool
    shortest: int
    longest: int


CATEGORIES = (
    Category("title", 0, True, False, 10, 50),
    Category("title+first1", 1, True, False, 10, 40),
    Category("title+first5", 5, True, False, 10, 100),
    Category("first5", 5, False, False, 40, 100),
    Category("title+first10", 10, True, False, 40, 100),
    Category("first10", 10, False, False, 40, 100),
    Category("title+first25", 25, True, False, 101, 250),
    Category("title+random25", 25, True, True, 101, 250),
    Category("title+first100", 100, True, False, 150, 250),
    Category("title+random100", 100, True, True, 150, 250),
)


@dataclass(frozen=True)
class Answers:
    """Each query's set of hidden tracks, and its row of the masks that made it."""

    hidden: Rows
    masks: pl.DataFrame


def masked(corpus: Corpus, masks: pl.DataFrame, warm: Flags, seed: int) -> tuple[Queries, Answers]:
    """One query for each row of `masks`: playlist, seeds, titled, scattered.

    Tracks that are not `warm` are dropped first, and so is a playlist that then has nothing to hide.
    A query's pid is its playlist's id in `corpus`.
    """
    playlists = masks["playlist"].to_numpy().astype(np.int64)
    whole = corpus.sequences.take(playlists)
    whole = whole.keep(warm[whole.ids])
    owners, places = whole.owners, whole.places
    luck = np.where(masks["scattered"].to_numpy()[owners], np.random.default_rng(seed).random(len(owners)), places)
    shown = np.empty(len(owners), bool)
    shown[np.lexsort((luck, owners))] = places < masks["seeds"].to_numpy()[owners]

    seeds = whole.keep(shown)
    hidden = Rows.of_matrix(whole.distinct().matrix() > seeds.distinct().matrix(), weighted=False)
    table = pl.DataFrame({"pid": playlists, "title": corpus.titles.gather(playlists), "length": whole.lengths})
    queries = Queries.of(table.with_columns(title=pl.when(masks["titled"]).then("title")), seeds, places[shown], corpus)
    (answerable,) = np.nonzero(hidden.lengths)
    return queries.take(answerable), Answers(hidden.take(answerable), masks[answerable])


def warm_lengths(corpus: Corpus, warm: Flags) -> Ints:
    """How long each playlist is without its cold tracks."""
    return corpus.sequences.matrix().dot(warm.astype(np.float32)).astype(np.int64)


def ordinary(corpus: Corpus, most_followers: int) -> Flags:
    """Playlists like those that users bring. Where few are, as in a corpus of hits, all count."""
    modest = numbers(corpus.playlists, "followers") <= most_followers
    return modest if modest.mean() >= 0.1 else np.ones_like(modest)

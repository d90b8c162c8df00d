"""How much of the title the candidate's name, artist and album hold, as in a playlist called "Beatles".

With h, the sum of idf² over the title's words that they hold:

    share    h over the sum for all of the title's words, as a log amount
    weight   h times the scale of the track's words, as a log amount
"""

from dataclasses import dataclass
from typing import Self

import numpy as np
import polars as pl

from segue.data.corpus import Corpus
from segue.data.rows import Floats, Rows
from segue.data.terms import Vocabulary
from segue.ranker.batch import Batch, Features, log_amount
from segue.ranker.index import Space
from segue.ranker.loops import expanded, matches
from segue.ranker.search import Search
from segue.ranker.signal import Material, Signal

TRACKS_PER_WORD, OFFER = 100, 0.1


@dataclass(frozen=True)
class Named(Signal):
    """`names` has each warm track's words, and `word_tracks` each word's tracks from the most played down."""

    words: Vocabulary
    names: Space
    word_tracks: Rows

    @classmethod
    def fit(cls, material: Material) -> Self:
        corpus = material.corpus
        words, track_words = Vocabulary.of(_labels(corpus), "words")
        names = Space.of(track_words)
        ranks = names.rows.take(corpus.chart).transposed()
        return cls(words, names, Rows.of(ranks.lengths, corpus.chart[ranks.ids], track_words.height))

    def offer(self, search: Search, most: int) -> Rows:
        """The most played tracks of each of the title's words, at 0.1 share²."""
        words = self.words.terms(search.queries.title_letters)
        tracks = expanded(words.weighted(np.ones(len(words.ids))), self.word_tracks, TRACKS_PER_WORD).distinct()
        return tracks.weighted(OFFER * self._held(words, tracks)[1] ** 2)

    def describe(self, batch: Batch) -> Features:
        held, share = self._held(self.words.terms(batch.queries.title_letters), batch.candidates)
        weight = held * self.names.scales[batch.candidates.ids]
        return Features({"share": log_amount(share), "weight": log_amount(weight)}, {})

    def _held(self, words: Rows, tracks: Rows) -> tuple[Floats, Floats]:
        weights = self.names.idf[words.ids] ** 2
        held = matches(tracks, self.names.rows, words).by_neighbour(weights)
        return held, held / (words.sums(weights) + 1e-9).repeat(tracks.lengths)


def _labels(corpus: Corpus) -> pl.Series:
    """Each warm track's name, artist and album. Without titles to compare them with, none is needed."""
    wanted = pl.Series((corpus.track_counts > 0) & (corpus.titles.count() > 0))
    label = pl.concat_str("name", "artist", "album", separator=" ", ignore_nulls=True)
    return corpus.describe_tracks(np.arange(len(wanted))).select(pl.when(wanted).then(label)).to_series()

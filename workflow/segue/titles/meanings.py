"""What the corpus's commonest titles mean, as the vectors of a sentence encoder."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np
import polars as pl

from segue.data.corpus import Corpus
from segue.data.rows import Flags, Floats
from segue.data.vectors import blocks, unit
from segue.errors import InputError
from segue.titles.encoder import Encoder
from segue.titles.known import distinct_titles
from segue.titles.sounds import is_in_another_script

# A title is taken for the best one or two by cosine + COMMONNESS ln(playlists) + SAME_NUMBER if they share a number.
COMMONNESS, SAME_NUMBER, MOST_TITLES, WIDEST_GAP = 0.04, 0.15, 2, 0.15
LEAST_COSINE = 0.65
# An encoder puts what it cannot read near the centre. This is a share of the known titles' usual distance from it.
LEAST_DISTANCE, LEAST_DISTANCE_IN_OTHER_SCRIPTS = 0.75, 0.8
# So the two readings of a title weigh by this power of their distance from the centre.
CLARITY = 8
# Random letters break into more tokens than words do.
FEWEST_BYTES_PER_TOKEN, MOST_TOKENS_OF_ANY_SIZE = 2.2, 2
TITLES_AT_A_TIME = 500


class Nearest(NamedTuple):
    """The known titles that mean the same, if any, and the highest cosine among them."""

    titles: list[str]
    cosine: float = 0.0


@dataclass(frozen=True)
class Meanings:
    """`vectors` lie beside `titles`, which has at most `limit` of the corpus's `distinct_titles`.

    Short texts all point much the same way. `centre` is that way, and is taken off every vector.
    """

    encoder: Encoder
    limit: int
    titles: pl.DataFrame
    centre: Floats
    usual_distance: float
    vectors: Floats

    @staticmethod
    def fit(corpus: Corpus, encoder: Encoder, limit: int) -> Meanings:
        # To an encoder, emoji look like any other text that it cannot read.
        titles = distinct_titles(corpus).filter(pl.col("key").str.contains(r"^[\w ]+$")).head(limit)
        if titles.is_empty():
            raise InputError("title_encoder needs titles in words, and these playlists have none")
        vectors = _readings(encoder, titles["key"]).mean(axis=0)
        centre = vectors.mean(axis=0)
        distance = float(np.median(np.linalg.norm(vectors - centre, axis=1)))
        return Meanings(encoder, limit, titles, centre, distance, unit(vectors - centre))

    def refreshed(self, corpus: Corpus) -> Meanings:
        return Meanings.fit(corpus, self.encoder, self.limit)

    def nearest(self, keys: pl.Series) -> Iterator[Nearest]:
        for rows in blocks(len(keys), TITLES_AT_A_TIME) if len(keys) else []:
            some = keys[rows]
            readings = _readings(self.encoder, some) - self.centre
            weights = (np.linalg.norm(readings, axis=2, keepdims=True) + 1e-3) ** CLARITY
            vectors = (weights * readings).sum(axis=0) / weights.sum(axis=0)
            least = np.where(list(map(is_in_another_script, some)), LEAST_DISTANCE_IN_OTHER_SCRIPTS, LEAST_DISTANCE)
            is_read = (np.linalg.norm(vectors, axis=1) >= least * self.usual_distance) & self._are_words(some)
            for numbers, cosines, read in zip(_numbers(some), unit(vectors) @ self.vectors.T, is_read, strict=True):
                yield self._best(cosines, numbers) if read else Nearest([])

    def _best(self, cosines: Floats, numbers: pl.Series) -> Nearest:
        scores = cosines + self._priors
        if len(numbers):
            scores[self._numbered.filter(pl.col("number").is_in(numbers.implode()))["index"].to_numpy()] += SAME_NUMBER
        near = np.flatnonzero(scores >= scores.max() - WIDEST_GAP)
        best = near[np.argsort(-scores[near], kind="stable")[:MOST_TITLES]]
        cosine = float(cosines[best].max())
        return Nearest(self.titles["title"][best].to_list(), cosine) if cosine >= LEAST_COSINE else Nearest([])

    def _are_words(self, keys: pl.Series) -> Flags:
        letters = keys.str.replace_all(r"\d+\w*", "").str.strip_chars()
        tokens = self.encoder.token_counts(letters)
        sizes = letters.str.len_bytes().to_numpy()
        return (tokens <= MOST_TOKENS_OF_ANY_SIZE) | (sizes >= FEWEST_BYTES_PER_TOKEN * tokens)

    @cached_property
    def _priors(self) -> Floats:
        return COMMONNESS * np.log(self.titles["playlists"].to_numpy())

    @cached_property
    def _numbered(self) -> pl.DataFrame:
        return _numbers(self.titles["key"]).to_frame("number").with_row_index().explode("number").drop_nulls()


def _numbers(keys: pl.Series) -> pl.Series:
    """A decade or a year is the same in every language, and encoders tell numbers apart badly."""
    return keys.str.extract_all("[0-9]{2,}")


def _readings(encoder: Encoder, keys: pl.Series) -> Floats:
    """An encoder may know "Weihnachten" but not "weihnachten", and "playa" but not "Playa", so it reads both."""
    capitalised = keys.str.head(1).str.to_uppercase() + keys.str.slice(1)
    return np.stack(np.split(encoder.encode(pl.concat([keys, capitalised])), 2))

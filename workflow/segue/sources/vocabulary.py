"""A sorted list of words or keys, in which a beginning or a misspelling is found without reading them all."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
import polars as pl
from rapidfuzz import process
from rapidfuzz.distance import OSA

from segue.data.rows import Ints

LAST_CHARACTER = "\U0010ffff"
# A shorter word is one slip away from too many others, and a longer one may hold two slips.
SHORTEST_FOR_A_TYPO, SHORTEST_FOR_TWO = 4, 9


@dataclass(frozen=True)
class Vocabulary:
    words: pl.Series

    @staticmethod
    def of(words: pl.Series) -> Vocabulary:
        return Vocabulary(words.drop_nulls().unique().sort())

    def starting(self, beginning: str) -> range:
        """The places of the words that begin so."""
        return range(*self.words.search_sorted(pl.Series([beginning, beginning + LAST_CHARACTER]), "left"))

    def near(self, word: str) -> Ints:
        """The places of the words within a typo or two of this one, among those with its first or last letter."""
        typos = allowed_typos(word)
        if not typos:
            return np.empty(0, np.int64)
        lengths, firsts, lasts = self._outlines
        length, first, last = (each[0] for each in _outlines(pl.Series([word])))
        places = np.flatnonzero((firsts == first) | (lasts == last))
        places = places[np.abs(lengths[places] - length) <= typos]
        distances = process.cdist([word], self.words.gather(places).to_list(), scorer=OSA.distance, score_cutoff=typos)
        return places[distances[0] <= typos]

    @cached_property
    def _outlines(self) -> tuple[Ints, Ints, Ints]:
        return _outlines(self.words)


def allowed_typos(word: str) -> int:
    """A typo is a letter added, dropped, changed, or swapped with its neighbour."""
    return (len(word) >= SHORTEST_FOR_A_TYPO) + (len(word) >= SHORTEST_FOR_TWO)


def _outlines(words: pl.Series) -> tuple[Ints, Ints, Ints]:
    """Each word's length, and short hashes of its first and last letters."""
    first, last = (end.hash().to_numpy().astype(np.uint16) for end in (words.str.head(1), words.str.tail(1)))
    return words.str.len_chars().to_numpy().astype(np.int32), first, last

"""Text as sets of words or of character trigrams."""

from typing import Literal, NamedTuple

import numpy as np
import polars as pl

from segue.compiled import compiled
from segue.data.letters import Letters
from segue.data.rows import Ints, Rows

SPACE = ord(" ")
# Three code points fit in 63 bits. A word's code is a polynomial hash with a prime above most code points.
BITS_PER_LETTER, HASH_BASE = 21, 1_000_003

Unit = Literal["words", "trigrams"]


class Vocabulary(NamedTuple):
    """The sorted codes of the known terms. A term's id is its place here; all unknown terms share the next id."""

    codes: Ints
    unit: Unit

    @staticmethod
    def of(texts: pl.Series, unit: Unit) -> tuple[Vocabulary, Rows]:
        """The vocabulary of these texts, and each one's set of terms."""
        counts, codes = _codes(*Letters.of(texts), unit == "words")
        known, ids = np.unique(codes, return_inverse=True)
        return Vocabulary(known, unit), Rows.of(counts, ids, len(known) + 1).distinct()

    @property
    def unknown(self) -> int:
        return len(self.codes)

    def terms(self, texts: Letters) -> Rows:
        """Each text's set of terms."""
        counts, codes = _codes(*texts, self.unit == "words")
        ids = np.searchsorted(self.codes, codes)
        if len(self.codes):
            ids[self.codes.take(ids, mode="clip") != codes] = self.unknown
        return Rows.of(counts, ids, self.unknown + 1).distinct()


@compiled
def _codes(lengths: Ints, letters: Ints, whole_words: bool) -> tuple[Ints, Ints]:
    """How many terms each text has, and their codes. The spaces around a text make one emoji a trigram too."""
    counts, codes = np.zeros(len(lengths), np.int64), np.empty(len(letters), np.int64)
    start = found = 0
    for row, length in enumerate(lengths):
        code = 0
        for at in range(start + 1, start + length - 1):
            if whole_words:
                code = 0 if letters[at] == SPACE else code * HASH_BASE + letters[at]
            else:
                code = 0
                for letter in letters[at - 1 : at + 2]:
                    code = code << BITS_PER_LETTER | letter
            if not whole_words or letters[at + 1] == SPACE:
                codes[found] = code
                found += 1
                counts[row] += 1
        start += length
    return counts, codes[:found]

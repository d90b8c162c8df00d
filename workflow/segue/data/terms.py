"""Text as sets of words or of character trigrams."""

from typing import Literal, NamedTuple

import numpy as np
import polars as pl

from segue import text
from segue.compiled import compiled
from segue.data.rows import Ints, Rows

LONGEST_TEXT = 200
SPACE = ord(" ")
# Three code points fit in 63 bits. A word's code is a polynomial hash with a prime above most code points.
BITS_PER_LETTER, HASH_BASE = 21, 1_000_003

Unit = Literal["words", "trigrams"]


class Vocabulary(NamedTuple):
    """The sorted codes of the known terms. A term's id is its place here; all unknown terms share the next id."""

    codes: Ints
    unit: Unit

    @staticmethod
    def of(texts: pl.Series, unit: Unit) -> tuple["Vocabulary", Rows]:
        """The vocabulary of these texts, and each one's set of terms."""
        counts, codes = _terms(texts, unit)
        known, ids = np.unique(codes, return_inverse=True)
        return Vocabulary(known, unit), Rows.of(counts, ids, len(known) + 1).distinct()

    @property
    def unknown(self) -> int:
        return len(self.codes)

    def terms(self, texts: pl.Series) -> Rows:
        """Each text's set of terms."""
        counts, codes = _terms(texts, self.unit)
        ids = np.searchsorted(self.codes, codes)
        if len(self.codes):
            ids[self.codes.take(ids, mode="clip") != codes] = self.unknown
        return Rows.of(counts, ids, self.unknown + 1).distinct()


def _terms(texts: pl.Series, unit: Unit) -> tuple[Ints, Ints]:
    """How many terms each text has, and their codes. Texts are padded, so that one emoji is a trigram too."""
    if not texts.count():
        return np.zeros(len(texts), np.int64), np.empty(0, np.int64)
    words = text.words(pl.col("text").str.slice(0, LONGEST_TEXT)).list.join(" ").fill_null("")
    padded = pl.DataFrame({"text": texts}).select(" " + words + " ").to_series()
    letters = np.frombuffer(padded.str.join().item().encode("utf-32-le"), np.uint32).astype(np.int32)
    return _codes(padded.str.len_chars().to_numpy().astype(np.int64), letters, unit == "words")


@compiled
def _codes(lengths: Ints, letters: Ints, whole_words: bool) -> tuple[Ints, Ints]:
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

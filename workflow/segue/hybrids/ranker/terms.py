"""Text as sets of words or of character trigrams, each known by a whole-number code."""

import numpy as np
import polars as pl

from segue.compiled import compiled
from segue.data.rows import Ints, Rows

LONGEST_TEXT = 200
SPACE = ord(" ")

Terms = tuple[Ints, Ints]


def trigrams(texts: pl.Series) -> Terms:
    """How many each text has, and their codes. Texts are padded, so that one emoji is a trigram too."""
    return _codes(*_letters(texts), False)


def words(texts: pl.Series) -> Terms:
    return _codes(*_letters(texts), True)


def term_sets(terms: Terms, vocabulary: Ints) -> Rows:
    """Each text's terms as places in the sorted `vocabulary`, and all others as the place past its end."""
    counts, codes = terms
    places = np.searchsorted(vocabulary, codes)
    if len(vocabulary):
        places[vocabulary.take(places, mode="clip") != codes] = len(vocabulary)
    return Rows.of(counts, places, len(vocabulary) + 1).distinct()


def _letters(texts: pl.Series) -> tuple[Ints, Ints]:
    plain = (
        texts.str.slice(0, LONGEST_TEXT).str.normalize("NFKC").str.to_lowercase().str.replace_all("['\u2019\ufe0f]", "")
    )
    padded = " " + plain.str.extract_all(r"\w+|[^\w\s\p{P}]").list.join(" ").fill_null("") + " "
    return padded.str.len_chars().to_numpy().astype(np.int64), np.frombuffer(
        padded.str.join().item().encode("utf-32-le"), np.uint32
    )


@compiled
def _codes(lengths: Ints, letters: Ints, whole_words: bool) -> Terms:
    counts, codes = np.zeros(len(lengths), np.int64), np.empty(len(letters), np.int64)
    start = found = 0
    for text, length in enumerate(lengths):
        code = 0
        for at in range(start + 1, start + length - 1):
            if whole_words:
                code = 0 if letters[at] == SPACE else code * 1_000_003 + letters[at]
            else:
                code = (np.int64(letters[at - 1]) << 42) | (np.int64(letters[at]) << 21) | np.int64(letters[at + 1])  # type: ignore[assignment]
            if not whole_words or letters[at + 1] == SPACE:
                codes[found] = code
                found += 1
                counts[text] += 1
        start += length
    return counts, codes[:found]

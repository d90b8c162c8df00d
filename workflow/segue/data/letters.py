"""Texts as plain numbers, which compiled code can read."""

from typing import NamedTuple

import numpy as np
import polars as pl

from segue import text
from segue.data.rows import Ints

LONGEST_TEXT = 200


def keys_of[Texts: (pl.Series, pl.Expr)](titles: Texts) -> Texts:
    """Each title's words, which is all that methods see of it."""
    return text.words(titles.str.slice(0, LONGEST_TEXT)).list.join(" ")


class Letters(NamedTuple):
    """The code points of each text's words, with a space before and after, and how many each text has."""

    lengths: Ints
    points: Ints

    @staticmethod
    def of(texts: pl.Series) -> Letters:
        if not texts.count():
            return Letters(np.zeros(len(texts), np.int64), np.empty(0, np.int32))
        words = keys_of(pl.col("text")).fill_null("")
        padded = pl.DataFrame({"text": texts}).select(" " + words + " ").to_series()
        points = np.frombuffer(padded.str.join().item().encode("utf-32-le"), np.uint32)
        return Letters(padded.str.len_chars().to_numpy().astype(np.int64), points.astype(np.int32))

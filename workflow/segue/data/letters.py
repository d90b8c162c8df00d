"""Texts as plain numbers, which compiled code can read."""

from typing import NamedTuple

import numpy as np
import polars as pl

from segue import text
from segue.data.rows import Ints

LONGEST_TEXT = 200


class Letters(NamedTuple):
    """The code points of each text's words, with a space before and after, and how many each text has."""

    lengths: Ints
    points: Ints

    @staticmethod
    def of(texts: pl.Series) -> Letters:
        if not texts.count():
            return Letters(np.zeros(len(texts), np.int64), np.empty(0, np.int32))
        words = text.words(pl.col("text").str.slice(0, LONGEST_TEXT)).list.join(" ").fill_null("")
        padded = pl.DataFrame({"text": texts}).select(" " + words + " ").to_series()
        points = np.frombuffer(padded.str.join().item().encode("utf-32-le"), np.uint32)
        return Letters(padded.str.len_chars().to_numpy().astype(np.int64), points.astype(np.int32))

"""Searching millions of names as one types: a scan, the most popular first, that stops when it has enough."""

from dataclasses import dataclass

import numpy as np
import polars as pl

from segue.data.rows import Ints

BLOCK = 2**17


@dataclass(frozen=True)
class Search:
    """`texts[i]` describes the item `items[i]`."""

    texts: pl.Series
    items: Ints

    @staticmethod
    def of(texts: pl.Series, popularity: Ints) -> "Search":
        items = np.argsort(-popularity.astype(np.int64), kind="stable").astype(np.int32)
        # Reordered before it is rewritten, the text lies in memory as the scan reads it.
        blocks = [_words(texts.gather(items[start : start + BLOCK])) for start in range(0, len(items), BLOCK)]
        return Search(pl.concat(blocks), items)

    def find(self, query: str, n: int) -> Ints:
        """The n most popular items in which each word of the query starts a word."""
        words = sorted(set(_words(pl.Series([query])).item().split()), key=len, reverse=True)
        found = np.empty(0, np.int64)
        for start in range(0, len(self.items) if words else 0, BLOCK):
            texts = self.texts.slice(start, BLOCK)
            places = np.arange(start, start + len(texts))
            for word in words:
                held = texts.str.contains(f" {word}", literal=True)
                texts, places = texts.filter(held), places[held.to_numpy()]
                if not len(places):
                    break
            found = np.concatenate([found, places])[:n]
            if len(found) == n:
                break
        return self.items[found]


def _words(texts: pl.Series) -> pl.Series:
    """Without case, accents and punctuation, and with a space before each word."""
    plain = texts.fill_null("").str.normalize("NFKD").str.to_lowercase()
    return " " + plain.str.replace_all(r"[\u0300-\u036f'\u2019.]", "").str.replace_all(r"[\p{P}\p{Cc}]", " ")

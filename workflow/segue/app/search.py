"""Searching millions of names as one types, by an inverted index of their words."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
import polars as pl

from segue.data.rows import Flags, Ints, Rows
from segue.sources.vocabulary import Vocabulary
from segue.text import loose_key, name_words

# People add and drop these, so they count only in a query that has no other words.
SMALL_WORDS = ("the", "and", "n")
MOST_WORDS = 12
BLOCK = 2**17


class Found(NamedTuple):
    """`items` are the first of `total`. They are `corrected` if only another spelling found them."""

    items: Ints
    total: int
    corrected: bool = False

    def after(self, linked: Ints, n: int) -> Found:
        """With the item that the query names by its id in front. An id such as 1979 may be a name too."""
        if not len(linked):
            return self
        if self.corrected:
            return Found(linked, 1)
        others = self.items[self.items != linked[0]]
        return Found(np.concatenate([linked, others])[:n], self.total + (len(others) == len(self.items)))


@dataclass(frozen=True)
class Search:
    """An item has a title and a second name, such as its artist. Its rank is its place in `items`, by popularity.

    `word_ranks` lists the ranks that hold each word of `vocabulary`. `keys` holds the sorted hashes of whole titles
    and second names, beside their `key_ranks`.
    """

    items: Ints
    vocabulary: Vocabulary
    word_ranks: Rows
    keys: Ints
    key_ranks: Ints
    title_key: Callable[[pl.Expr], pl.Expr]

    @staticmethod
    def of(titles: pl.Series, seconds: pl.Series, popularity: Ints, title_key: Callable[[pl.Expr], pl.Expr]) -> Search:
        items = np.argsort(-popularity.astype(np.int64), kind="stable").astype(np.int32)
        names = pl.DataFrame({"title": titles, "second": seconds}).fill_null("")
        title, second = pl.col("title"), pl.col("second")
        terms = pl.concat(
            names[items[start : start + BLOCK]].lazy().select(
                words=name_words(title + " " + second), title=title_key(title).hash(), second=loose_key(second).hash()
            )
            for start in range(0, len(items), BLOCK)
        ).collect()  # fmt: skip
        words = terms["words"].explode().drop_nulls()
        vocabulary = Vocabulary.of(words)
        ids = words.cast(pl.Enum(vocabulary.words)).to_physical().to_numpy()
        word_ranks = Rows.of(terms["words"].list.len().to_numpy(), ids, len(vocabulary.words)).transposed()
        keys = pl.concat([terms["title"], terms["second"]]).to_numpy()
        order = np.argsort(keys)
        return Search(items, vocabulary, word_ranks, keys[order], (order % len(items)).astype(np.int32), title_key)

    def find(self, query: str, n: int) -> Found:
        """Items of that very title or second name, then those in which each word of the query starts a word.

        Within each group the most popular come first. If there are none, words may hold typos.
        """
        if not query.strip():
            return Found(self.items[:0], 0)
        exact = np.unique(self._named(query))
        words = name_words(pl.Series([query])).explode().drop_nulls().unique(maintain_order=True)
        telling = words.filter(~words.is_in(SMALL_WORDS))
        words = (telling if len(telling) else words).head(MOST_WORDS)
        held = self._holding(words, typos=False)
        if corrected := not (len(exact) or held.any()):
            held = self._holding(words, typos=True)
        held[exact] = False
        ranks = np.concatenate([exact, np.flatnonzero(held)])
        return Found(self.items[ranks[:n]], len(ranks), corrected and len(ranks) > 0)

    def _named(self, name: str) -> Ints:
        keys = pl.select(title=self.title_key(pl.lit(name)).hash(), second=loose_key(pl.lit(name)).hash())
        return np.concatenate([self._keyed(key) for key in keys.to_numpy()[0]])

    def _keyed(self, key: np.uint64) -> Ints:
        return self.key_ranks[self.keys.searchsorted(key) : self.keys.searchsorted(key, "right")]

    def _holding(self, words: pl.Series, typos: bool) -> Flags:
        """The ranks in which each word starts a word, or is a whole name run together, as "acdc" is."""
        held = np.full(len(self.items), len(words) > 0)
        # The key of "living" is "livin", which starts both spellings.
        stems = loose_key(words)
        for word, stem, key in zip(words, stems, stems.hash().to_numpy(), strict=True):
            places, holds = self.vocabulary.starting(stem), np.zeros_like(held)
            holds[self.word_ranks.ids[self.word_ranks.starts[places.start] : self.word_ranks.starts[places.stop]]] = (
                True
            )
            holds[self._keyed(key)] = True
            if typos:
                holds[self.word_ranks.take(self.vocabulary.near(word)).ids] = True
            held &= holds
            if not held.any():
                break
        return held

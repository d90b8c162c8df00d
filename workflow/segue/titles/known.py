"""The corpus's distinct titles, and which of them share a title's words."""

import re
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np
import polars as pl
from rapidfuzz import process
from rapidfuzz.distance import JaroWinkler

from segue.data.corpus import Corpus, column
from segue.data.letters import keys_of
from segue.data.rows import Floats, Ints, Rows

# The titles that match well: at most so many, with this cosine, and no further than this behind the best.
MOST_TITLES, LEAST_COSINE, WIDEST_GAP = 3, 0.4, 0.2
# A word stands for another of this Jaro-Winkler similarity, as "reggeaton" does for "reggaeton".
LEAST_LIKENESS = 0.96
# Other forms of a word: drawn out, as in "vibezzz" and "chiiill", or in the plural or singular.
FORMS = [(r"(\D)\1+$", r"\1"), (r"(\D)\1{2,}", r"\1"), ("ies$", "y"), ("y$", "ies"), ("s$", ""), ("$", "s")]
# Shorter words resemble too many others, and are found inside too many.
SHORTEST_TO_RESPELL, SHORTEST_PART = 5, 3
LONGEST_NAME = 5


def distinct_titles(corpus: Corpus) -> pl.DataFrame:
    """The columns key, title (its commonest spelling) and playlists, the commonest first."""
    spellings = corpus.titles.drop_nulls().value_counts(name="playlists")
    spellings = spellings.with_columns(key=keys_of(spellings["title"])).sort("playlists", "title", descending=True)
    titles = spellings.group_by("key").agg(pl.col("title").first().str.strip_chars(), pl.col("playlists").sum())
    return titles.remove(key="").sort("playlists", "key", descending=[True, False])


class Shared(NamedTuple):
    """The `words` of a title that known titles have, in their spelling, and the `titles` that match it well."""

    words: list[str]
    titles: list[str]


@dataclass(frozen=True)
class KnownTitles:
    """`word_titles` lists the rows of `table` that hold each of `words`, which has the commonest word first."""

    corpus: Corpus
    table: pl.DataFrame
    words: dict[str, int]
    word_titles: Rows

    @staticmethod
    def of(corpus: Corpus) -> KnownTitles:
        table = distinct_titles(corpus)
        lists = table["key"].str.split(" ").list.unique(maintain_order=True)
        every = lists.explode().drop_nulls()
        words = every.value_counts().sort("count", "key", descending=[True, False])["key"]
        ids = every.cast(pl.Enum(words)).to_physical().to_numpy()
        word_titles = Rows.of(lists.list.len().to_numpy(), ids, len(words)).transposed()
        return KnownTitles(corpus, table, {word: place for place, word in enumerate(words)}, word_titles)

    @cached_property
    def places(self) -> dict[str, int]:
        return {key: place for place, key in enumerate(self.table["key"])}

    def sharing_words(self, key: str) -> Shared:
        """Words weigh by their idf. One that no title has weighs the most, and so lowers every cosine."""
        spelled = [self._spellings(word) for word in dict.fromkeys(key.split())]
        words = list(dict.fromkeys(word for each in spelled for word in each))
        ids = np.array([self.words[word] for word in words], np.int32)
        holders, weights = self.word_titles.take(ids), self._weights[ids]
        norm = np.sqrt(weights.sum() + spelled.count([]) * self._weights.max(initial=1))
        products = np.bincount(holders.ids, weights[holders.owners], len(self.table))
        cosines = products / (norm * self._norms)
        near = np.flatnonzero(cosines >= max(LEAST_COSINE, cosines.max(initial=0) - WIDEST_GAP))
        best = near[np.argsort(-cosines[near].round(6), kind="stable")[:MOST_TITLES]]
        return Shared(words, self.table["title"][best].to_list())

    def holds_a_name(self, key: str) -> bool:
        """Whether it is a song's or an album's name, or names an artist with a word that no title has."""
        words = key.split()
        runs = [words[start : start + size] for start in range(len(words)) for size in range(1, LONGEST_NAME + 1)]
        telling = [" ".join(run) for run in runs if not self.words.keys() >= set(run)]
        return _has_any(self._artists, [key, *telling]) or _has_any(self._songs_and_albums, [key])

    def _spellings(self, word: str) -> list[str]:
        """The known words that this one is: itself, another form, two run together, or a near spelling."""
        for form in (word, *(re.sub(*change, word) for change in FORMS if len(word) > SHORTEST_PART)):
            if form in self.words:
                return [form]
        halves = ([word[:at], word[at:]] for at in range(SHORTEST_PART, len(word) - SHORTEST_PART + 1))
        if pairs := [pair for pair in halves if self.words.keys() >= set(pair)]:
            return min(pairs, key=lambda pair: max(map(self.words.__getitem__, pair)))
        if len(word) < SHORTEST_TO_RESPELL:
            return []
        near = process.extractOne(word, self._long_words, scorer=JaroWinkler.similarity, score_cutoff=LEAST_LIKENESS)
        return [near[0]] if near else []

    @cached_property
    def _long_words(self) -> list[str]:
        return [word for word in self.words if len(word) >= SHORTEST_TO_RESPELL]

    @cached_property
    def _weights(self) -> Floats:
        """Each word's idf²."""
        return np.log1p(len(self.table) / self.word_titles.lengths) ** 2

    @cached_property
    def _norms(self) -> Floats:
        holders = self.word_titles
        return np.sqrt(np.bincount(holders.ids, self._weights[holders.owners], len(self.table)))

    @cached_property
    def _artists(self) -> Ints:
        return _hashes(column(self.corpus.artists, "name"))

    @cached_property
    def _songs_and_albums(self) -> Ints:
        return _hashes(pl.concat([column(self.corpus.tracks, "name"), column(self.corpus.albums, "name")]))


def _hashes(names: pl.Series) -> Ints:
    return keys_of(names.drop_nulls()).hash().sort().to_numpy()


def _has_any(hashes: Ints, keys: list[str]) -> bool:
    wanted = pl.Series(keys).hash().to_numpy()
    return bool((hashes.searchsorted(wanted, "right") > hashes.searchsorted(wanted)).any())

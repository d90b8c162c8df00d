"""What every signal offers."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import ClassVar, Self

import polars as pl

from segue.data.corpus import Corpus
from segue.data.rows import Rows
from segue.models.neural import Neural
from segue.ranker.batch import Batch, Features
from segue.ranker.index import Index
from segue.ranker.search import Search


@dataclass(frozen=True)
class Material:
    """All that a signal's fit may see. `tables` has the outside data by name."""

    corpus: Corpus
    index: Index
    networks: list[Neural]
    tables: Mapping[str, pl.DataFrame]


@dataclass(frozen=True)
class Signal:
    """A dataclass of arrays that says something of each candidate. One without statistics of its own needs no fit."""

    # Whether it reads the table of its own name, which is outside data that `main` must go without.
    OUTSIDE_DATA: ClassVar[bool] = False

    @classmethod
    def fit(cls, material: Material) -> Self:
        return cls()

    def offer(self, search: Search, most: int) -> Rows | None:
        """Warm or new tracks for each query, weighted from 0 to about 1. The `most` largest sums are candidates."""
        return None

    def describe(self, batch: Batch) -> Features:
        """Its features by name: always the same names, and values on a scale of about 1 to 10."""
        raise NotImplementedError

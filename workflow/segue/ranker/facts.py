"""The kind of signal that knows some numbers of each track, whatever the query."""

from dataclasses import dataclass
from typing import Self

import numpy as np

from segue.data.rows import Floats
from segue.ranker.batch import Batch, Columns, Features
from segue.ranker.signal import Material, Signal


@dataclass(frozen=True)
class TrackFacts(Signal):
    """Each fact is a feature of the candidate, and its mean over the seeds is one of the query.

    `table` is tracks by `names`, so that one track's facts lie together in memory.
    """

    names: list[str]
    table: Floats

    @staticmethod
    def facts(material: Material) -> Columns:
        """A value for each track of the corpus, by name."""
        raise NotImplementedError

    @classmethod
    def fit(cls, material: Material) -> Self:
        facts = cls.facts(material)
        return cls(list(facts), np.column_stack([values.astype(np.float32) for values in facts.values()]))

    def describe(self, batch: Batch) -> Features:
        seeds = batch.seeds.tracks.rows
        means = [seeds.sums(values) / np.maximum(seeds.lengths, 1) for values in self.table[seeds.ids].T]
        return Features(
            dict(zip(self.names, self.table.take(batch.candidates.ids, axis=0).T, strict=True)),
            dict(zip(self.names, means, strict=True)),
        )

"""The trained weights. They hold nothing of any one track, so they serve any corpus with the same columns."""

from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
from scipy.special import expit

from segue.data.rows import Floats, Rows
from segue.data.store import Outdated
from segue.hashing import code_hash
from segue.models.layers import Layer, relu
from segue.ranker.batch import Columns, Features


class Scorer(NamedTuple):
    """A query's features pass through two layers, and shift the first of its candidates' three."""

    context: Layer
    shift: Layer
    first: Layer
    second: Layer
    last: Layer

    def shifts(self, context: Any) -> Any:
        return self.shift(relu(self.context(context)))

    def logits(self, features: Any, shift: Any) -> Any:
        """Two for each candidate: that the track is hidden, and that its artist is."""
        return self.last(relu(self.second(relu(Layer(self.first.weights, self.first.bias + shift)(features)))))


@dataclass(frozen=True)
class Weights:
    """A scorer, with the names of its inputs and the version of the code that computed them."""

    scorer: Scorer
    candidate_features: list[str]
    query_features: list[str]
    version: str

    def __post_init__(self) -> None:
        if self.version != feature_version():
            raise Outdated("its weights were trained on other features")

    def probabilities(self, features: Features, candidates: Rows) -> tuple[Floats, Floats]:
        """Beside the candidates: that the track is hidden, and that its artist is."""
        table = stacked(features.candidates, self.candidate_features, len(candidates.ids))
        context = stacked(features.queries, self.query_features, candidates.height).T.copy()
        logits = np.empty((len(candidates.ids), 2), np.float32)
        # One query at a time, so that a query scores alike in any batch.
        for query, own in enumerate(map(slice, candidates.starts[:-1], candidates.starts[1:], strict=True)):
            logits[own] = self.scorer.logits(table[:, own].T, self.scorer.shifts(context[query]))
        return tuple(expit(logits).T)


def stacked(columns: Columns, names: list[str], size: int) -> Floats:
    """Names by values."""
    table: Floats = np.empty((len(names), size), np.float32)
    for place, name in enumerate(names):
        table[place] = columns[name]
    return table


@cache
def feature_version() -> str:
    """A hash of the code that features come from. Comments and docstrings do not count."""
    return code_hash([Path(__file__).with_name("features.py")])

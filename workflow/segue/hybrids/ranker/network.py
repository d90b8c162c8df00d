"""The trained network, in numpy alone."""

from typing import NamedTuple

import numpy as np
from scipy.special import expit

from segue.data.rows import Floats


class Layer(NamedTuple):
    weights: Floats
    bias: Floats

    def apply(self, values: Floats) -> Floats:
        return values @ self.weights + self.bias


class Network(NamedTuple):
    """A query's context passes through two layers, and shifts the first of its candidates' three."""

    context: Layer
    shift: Layer
    first: Layer
    second: Layer
    last: Layer

    def chances(self, features: Floats, context: Floats) -> Floats:
        """Queries by candidates by two: that the track is hidden, and that its artist is."""
        # Stacked products multiply one query at a time, so a query scores alike in any batch.
        shift = self.shift.apply(np.maximum(self.context.apply(context[:, None]), 0))
        hidden = np.maximum(self.first.apply(features) + shift, 0)
        return expit(self.last.apply(np.maximum(self.second.apply(hidden), 0)))

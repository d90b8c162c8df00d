"""Dense layers that work alike on numpy arrays and torch tensors, so a network is written once for both."""

from collections.abc import Callable, Iterator
from typing import Any, NamedTuple

import numpy as np


class Layer(NamedTuple):
    """`weights` is inputs by outputs."""

    weights: Any
    bias: Any

    @staticmethod
    def random(inputs: int, outputs: int, rng: np.random.Generator) -> Layer:
        weights = rng.uniform(-1, 1, (inputs, outputs)) / np.sqrt(max(inputs, 1))
        return Layer(weights.astype(np.float32), np.zeros(outputs, np.float32))

    def __call__(self, values: Any) -> Any:
        sums = values @ self.weights
        sums += self.bias
        return sums


def relu(values: Any) -> Any:
    """In place."""
    return np.maximum(values, 0, out=values) if isinstance(values, np.ndarray) else values.relu_()


def converted[Network](network: Network, convert: Callable[[Any], Any]) -> Network:
    """The same nest of named tuples, with each array converted."""
    if isinstance(network, tuple):
        return type(network)(*(converted(part, convert) for part in network))
    return convert(network)


def parameters(network: Any) -> Iterator[Any]:
    for part in network:
        yield from parameters(part) if isinstance(part, tuple) else [part]

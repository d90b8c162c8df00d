"""The two forms of word2vec with negative sampling (Mikolov and others, 2013), with their vectors kept in the cache.

An entry's context is the tracks within a random reach of it. A vector v of the context takes a gradient step on

    -ln sigmoid(v . output(entry)) - the sum over negatives of ln sigmoid(-v . output(negative))

The whole context shares the entry's negatives (Ji and others, 2016). Fresh ones for each pair would each have to come
from main memory, which costs many times as much as the step.

`targets` has a row for each entry: its track, and then its negatives.
"""

import numpy as np

from segue.compiled import compiled, dot
from segue.data.rows import Floats, Ints


@compiled
def skip_gram_steps(starts: Ints, targets: Ints, reaches: Ints, rates: Floats, inputs: Floats, outputs: Floats) -> None:
    """Each track of the context is a v."""
    steps, change = np.empty(targets.shape[1], np.float32), np.zeros(inputs.shape[1], np.float32)
    for playlist in range(len(starts) - 1):
        first, last = starts[playlist], starts[playlist + 1]
        for entry in range(first, last):
            for other in range(max(first, entry - reaches[entry]), min(last, entry + reaches[entry] + 1)):
                if other != entry:
                    track = targets[other, 0]
                    _step(inputs[track], targets[entry], rates[entry], outputs, steps, change)
                    for axis in range(len(change)):
                        inputs[track, axis] += change[axis]
                        change[axis] = 0


@compiled
def bag_of_words_steps(
    starts: Ints, targets: Ints, reaches: Ints, rates: Floats, inputs: Floats, outputs: Floats
) -> None:
    """The mean of the context is v, and each of its tracks moves as far as v should."""
    steps, size = np.empty(targets.shape[1], np.float32), inputs.shape[1]
    mean, change = np.empty(size, np.float32), np.empty(size, np.float32)
    for playlist in range(len(starts) - 1):
        first, last = starts[playlist], starts[playlist + 1]
        for entry in range(first, last):
            start, stop = max(first, entry - reaches[entry]), min(last, entry + reaches[entry] + 1)
            mean[:], change[:], share = 0, 0, np.float32(1 / max(stop - start - 1, 1))
            for other in range(start, stop):
                if other != entry:
                    for axis in range(size):
                        mean[axis] += share * inputs[targets[other, 0], axis]
            _step(mean, targets[entry], rates[entry], outputs, steps, change)
            for other in range(start, stop):
                if other != entry:
                    for axis in range(size):
                        inputs[targets[other, 0], axis] += change[axis]


@compiled
def _step(vector: Floats, targets: Ints, rate: np.float32, outputs: Floats, steps: Floats, change: Floats) -> None:
    """Moves the targets' outputs, and adds the step of `vector` to `change`."""
    one = np.float32(1)
    # The dot products come first, so that the processor can overlap them.
    for place in range(len(steps)):
        steps[place] = dot(vector, outputs[targets[place]])
    for place in range(len(steps)):
        steps[place] = rate * (np.float32(place == 0) - one / (one + np.exp(-steps[place])))
    for place in range(len(steps)):
        target, step = targets[place], steps[place]
        for axis in range(len(change)):
            change[axis] += step * outputs[target, axis]
            outputs[target, axis] += step * vector[axis]

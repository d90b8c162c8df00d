"""Skip-gram with negative sampling (Mikolov and others, 2013), arranged so that its vectors stay in the cache.

Each track within a random reach of an entry takes a gradient step on

    -ln sigmoid(input(track) . output(entry)) - the sum over negatives of ln sigmoid(-input(track) . output(negative))

All those tracks share the entry's negatives (Ji and others, 2016). Fresh ones for each pair would each have to come
from main memory, which costs many times as much as the step.
"""

import numpy as np

from segue.compiled import compiled, dot
from segue.data.rows import Floats, Ints, Rows
from segue.data.vectors import blocks
from segue.progress import progress

# A track is drawn as a negative in proportion to this power of its count.
NOISE_POWER = 0.75
PLAYLISTS_PER_BLOCK = 5000


def skip_gram_vectors(
    playlists: Rows, dimensions: int, window: int, negatives: int, learning_rate: float, epochs: int, seed: int
) -> Floats:
    """The input vectors. The step size falls evenly to 0."""
    rng, entries = np.random.default_rng(seed), len(playlists.ids)
    inputs = (2 * rng.random((playlists.width, dimensions), np.float32) - 1) / dimensions
    outputs = np.zeros_like(inputs)
    shares = np.rint(playlists.column_counts() ** NOISE_POWER).astype(np.int64)
    noise = np.arange(playlists.width, dtype=np.int32).repeat(shares)
    done = 0
    # One thread: on more, updates race and no two fits agree.
    for rows in progress([*blocks(playlists.height, PLAYLISTS_PER_BLOCK)] * epochs, "word2vec"):
        block = playlists.take(rows)
        count = len(block.ids)
        # Unsigned indexes spare numba its check for negative ones.
        targets = np.column_stack([block.ids, rng.choice(noise, (count, negatives))]).astype(np.uint32)
        reaches = rng.integers(1, window, count, endpoint=True)
        rates = learning_rate * (1 - (done + np.arange(count)) / (epochs * entries))
        descend(block.starts, targets, reaches, rates.astype(np.float32), inputs, outputs)
        done += count
    return inputs


@compiled
def descend(starts: Ints, targets: Ints, reaches: Ints, rates: Floats, inputs: Floats, outputs: Floats) -> None:
    """`targets` has a row for each entry: its track, and then its negatives."""
    steps, change = np.empty(targets.shape[1], np.float32), np.zeros(inputs.shape[1], np.float32)
    one = np.float32(1)
    for playlist in range(len(starts) - 1):
        first, last = starts[playlist], starts[playlist + 1]
        for entry in range(first, last):
            for other in range(max(first, entry - reaches[entry]), min(last, entry + reaches[entry] + 1)):
                if other == entry:
                    continue
                track = targets[other, 0]
                # The dot products come first, so that the processor can overlap them.
                for place in range(len(steps)):
                    steps[place] = dot(inputs[track], outputs[targets[entry, place]])
                for place in range(len(steps)):
                    steps[place] = rates[entry] * (np.float32(place == 0) - one / (one + np.exp(-steps[place])))
                for place in range(len(steps)):
                    target, step = targets[entry, place], steps[place]
                    for axis in range(len(change)):
                        change[axis] += step * outputs[target, axis]
                        outputs[target, axis] += step * inputs[track, axis]
                for axis in range(len(change)):
                    inputs[track, axis] += change[axis]
                    change[axis] = 0

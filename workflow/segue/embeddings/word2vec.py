"""Track vectors by word2vec, with playlists as sentences."""

import logging
from collections.abc import Callable

import numpy as np

from segue.data.rows import Floats, Rows
from segue.data.vectors import blocks
from segue.embeddings.embedding import TrackVectors, numbered, translated
from segue.embeddings.word2vec_steps import bag_of_words_steps, skip_gram_steps
from segue.progress import progress

log = logging.getLogger(__name__)

# A track is drawn as a negative in proportion to this power of its count.
NOISE_POWER = 0.75
PLAYLISTS_PER_BLOCK = 5000


def train_track_vectors(
    playlists: Rows, seed: int, *,
    dimensions: int, skip_gram: bool, window: int, negatives: int, learning_rate: float, epochs: int, most_entries: int,
) -> TrackVectors:  # fmt: skip
    counts = playlists.column_counts()
    rows, width = numbered(counts), int(np.count_nonzero(counts))
    affordable = min(epochs, max(1, most_entries // len(playlists.ids)))
    # Longer steps make up for a part of the epochs that the budget takes away.
    learning_rate, epochs = learning_rate * (epochs / affordable) ** 0.5, affordable
    log.info("%d epochs over %d entries of %d tracks", epochs, len(playlists.ids), width)
    descend, playlists = skip_gram_steps if skip_gram else bag_of_words_steps, translated(playlists, rows, width)
    vectors = input_vectors(playlists, descend, dimensions, window, negatives, learning_rate, epochs, seed)
    return TrackVectors(rows, vectors.astype(np.float16), counts[counts > 0])


def input_vectors(
    playlists: Rows, descend: Callable[..., None],
    dimensions: int, window: int, negatives: int, learning_rate: float, epochs: int, seed: int,
) -> Floats:  # fmt: skip
    """The step size falls evenly to 0."""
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

"""Track vectors by word2vec, with playlists as sentences."""

import logging
from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from segue.compiled import thread_count
from segue.data.rows import Floats, Rows
from segue.embeddings.embedding import TrackVectors, numbered, translated
from segue.embeddings.skip_gram import skip_gram_vectors

log = logging.getLogger(__name__)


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
    train = skip_gram_vectors if skip_gram else bag_of_words_vectors
    vectors = train(translated(playlists, rows, width), dimensions, window, negatives, learning_rate, epochs, seed)
    return TrackVectors(rows, vectors.astype(np.float16), counts[counts > 0])


def bag_of_words_vectors(
    playlists: Rows, dimensions: int, window: int, negatives: int, learning_rate: float, epochs: int, seed: int
) -> Floats:
    from gensim.models import Word2Vec  # It is slow to import, and the default does without.

    model = Word2Vec(
        vector_size=dimensions, window=window, negative=negatives, alpha=learning_rate,
        min_count=1, workers=thread_count(), seed=seed,
    )  # fmt: skip
    model.build_vocab_from_freq(dict(enumerate(playlists.column_counts().tolist())))
    model.train(Sentences(playlists), total_examples=playlists.height, epochs=epochs)
    return model.wv.vectors[[model.wv.key_to_index[track] for track in range(playlists.width)]]


@dataclass(frozen=True)
class Sentences:
    """gensim goes over its corpus once for each epoch, so a generator will not do."""

    playlists: Rows

    def __iter__(self) -> Iterator[list[int]]:
        return (self.playlists.row(place).tolist() for place in range(self.playlists.height))

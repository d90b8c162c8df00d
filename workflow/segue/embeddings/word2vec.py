"""Track vectors by word2vec, with playlists as sentences."""

import logging
from pathlib import Path

import numpy as np
import polars as pl
from gensim.models import Word2Vec

from segue.data.rows import Rows
from segue.data.vectors import blocks
from segue.embeddings.embedding import TrackVectors, numbered

log = logging.getLogger(__name__)

# Longer steps make up for a part of the epochs that the budget takes away.
SINGLE_EPOCH_BOOST = 2


def train_track_vectors(
    playlists: Rows, scratch: Path, threads: int, seed: int, *,
    dimensions: int, skip_gram: bool, window: int, negatives: int, learning_rate: float, epochs: int, most_entries: int,
) -> TrackVectors:  # fmt: skip
    """Write the playlists to the file `scratch`, from which each of gensim's threads streams its share."""
    with scratch.open("wb") as file:
        for block in blocks(playlists.height, 50_000):
            part = playlists.take(block)
            entries = pl.DataFrame({"playlist": part.owners, "track": part.ids}).cast({"track": pl.String})
            lines = entries.group_by("playlist", maintain_order=True).agg(pl.col("track").str.join(" "))
            lines.select("track").write_csv(file, include_header=False)

    counts = playlists.column_counts()
    tracks = np.flatnonzero(counts)
    words = tracks.astype(str).tolist()
    affordable = max(1, most_entries // len(playlists.ids))
    if affordable == 1 < epochs:
        learning_rate *= SINGLE_EPOCH_BOOST
    epochs = min(epochs, affordable)
    log.info("%d epochs over %d entries of %d tracks", epochs, len(playlists.ids), len(tracks))
    model = Word2Vec(
        vector_size=dimensions, sg=skip_gram, window=window, negative=negatives, alpha=learning_rate,
        min_count=1, workers=threads, seed=seed,
    )  # fmt: skip
    model.build_vocab_from_freq(dict(zip(words, counts[tracks].tolist(), strict=True)))
    model.train(corpus_file=str(scratch), total_words=len(playlists.ids), epochs=epochs)
    scratch.unlink()
    return TrackVectors(numbered(counts), model.wv[words].astype(np.float16), counts[tracks])

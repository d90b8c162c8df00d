"""The paper's embedding: the last state of a seq2seq autoencoder's encoder."""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

import numpy as np
import torch

from segue.data.rows import Floats, Ints, Rows
from segue.data.vectors import unit
from segue.embeddings.autoencoder import Autoencoder
from segue.embeddings.autoencoder_training import Sequences, Settings, Trainer, initial_network, set_weights, weights_of
from segue.embeddings.embedding import Material, standardised, translated

BATCH = 128


@dataclass(frozen=True)
class Seq2Seq:
    rows: Ints
    vectors: Floats
    weights: Floats
    hidden: int
    bidirectional: bool
    seed: int

    @staticmethod
    def fit(material: Material, **settings: Any) -> Seq2Seq:
        chosen = Settings(**settings, seed=material.seed)
        rows, vectors = material.tracks.rows, standardised(material.tracks)
        training, validation = (known_sequences(part, rows)[1] for part in (material.training, material.validation))
        # In a tiny corpus, the validation playlists may share no track with the others.
        trainer = Trainer(vectors, training, validation if len(validation.ids) else training, chosen)
        weights = trainer.train(material.checkpoint)
        return Seq2Seq(rows, vectors, weights, chosen.hidden, chosen.bidirectional, chosen.seed)

    def untrained(self) -> Seq2Seq:
        """The same network on the same track vectors, as it was before its first step."""
        return replace(self, weights=weights_of(self._initial()))

    @cached_property
    def network(self) -> Autoencoder:
        network = self._initial()
        set_weights(network, self.weights)
        return network

    def embed(self, playlists: Rows) -> Floats:
        known, sequences = known_sequences(playlists, self.rows)
        embeddings = np.zeros((playlists.height, self.hidden), np.float32)
        with torch.no_grad():
            for batch in sequences.batches(BATCH, np.random.default_rng(0)):
                ids, lengths = sequences.padded(batch, torch.device("cpu"))
                tracks = torch.from_numpy(self.vectors[ids.numpy()]).float()
                embeddings[known[batch]] = unit(self.network.encode(tracks, lengths)[1].numpy())
        return embeddings

    def _initial(self) -> Autoencoder:
        return initial_network(self.vectors.shape[1], self.hidden, self.bidirectional, self.seed)


def known_sequences(playlists: Rows, rows: Ints) -> tuple[Ints, Sequences]:
    """Which playlists have a known track, and those playlists."""
    known = translated(playlists, rows, len(rows))
    return np.flatnonzero(known.lengths), Sequences(np.unique(known.starts), known.ids)

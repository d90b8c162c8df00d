"""Playlists a second in seq2seq training, against the same network trained the plain way.

python -m benchmarks.seq2seq_speed RESULTS

The plain way is random padded batches, float32 and PyTorch's adaptive softmax. The two take turns, batch by batch.
"""

import argparse
import time
from pathlib import Path

import numpy as np
import torch

from segue.data import store
from segue.data.filtering import Filtered
from segue.embeddings.autoencoder import real_places
from segue.embeddings.autoencoder_training import Sequences, Settings, Trainer
from segue.embeddings.embedding import TrackVectors, standardised
from segue.embeddings.seq2seq import known_sequences

WARM_UP = 5


class PlainTrainer(Trainer):
    def __init__(self, vectors, training, validation, settings):
        super().__init__(vectors, training, validation, settings)
        self.vectors = self.vectors.float()
        self.scaler = torch.amp.GradScaler(enabled=False)
        counts = np.bincount(training.ids, minlength=len(vectors))
        self.ranks = torch.from_numpy(np.argsort(np.argsort(-counts))).to(self.device)
        # Many narrow clusters, which is where the adaptive softmax is fastest.
        cutoffs = [int(len(vectors) * share) for share in (0.02, 0.06, 0.15, 0.3, 0.5, 0.75)]
        self.softmax = torch.nn.AdaptiveLogSoftmaxWithLoss(vectors.shape[1], len(vectors), cutoffs, 1.5).to(self.device)
        self.optimiser.add_param_group({"params": list(self.softmax.parameters())})

    def loss(self, playlists, rows, rng):
        ids, lengths = playlists.padded(rows, self.device)
        tracks, noise = self.vectors[ids], self.vectors[playlists.noise(self.settings.negatives, rng, self.device)]
        guesses, embeddings = self.network(tracks, lengths)
        real = real_places(tracks, lengths)
        return (
            self.softmax(guesses[real], self.ranks[ids[real]]).loss
            + self.settings.content_weight * self.network.content_loss(embeddings, tracks, lengths, noise)
            + self.settings.length_weight * self.network.length_loss(embeddings, lengths)
        )


def compare(vectors, training: Sequences, settings, steps):
    rng = np.random.default_rng(0)
    by_length = training.batches(settings.batch, rng)[: WARM_UP + steps]
    # The very same playlists, dealt out at random.
    at_random = np.array_split(rng.permutation(np.concatenate(by_length[WARM_UP:])), len(by_length) - WARM_UP)
    trainers = [kind(vectors, training, training, settings) for kind in (Trainer, PlainTrainer)]
    seconds = np.zeros((len(by_length), 2))
    for step, batches in enumerate(zip(by_length, by_length[:WARM_UP] + at_random, strict=True)):
        for side, (trainer, rows) in enumerate(zip(trainers, batches, strict=True)):
            started = time.perf_counter()
            trainer.learn(rows, settings.learning_rate)
            if settings.gpu:
                torch.cuda.synchronize()
            seconds[step, side] = time.perf_counter() - started
    return sum(map(len, at_random)) / seconds[WARM_UP:].sum(axis=0)


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("results", type=Path, help="a folder in which discover has run")
    parser.add_argument("--steps", type=int, default=100)
    options = parser.parse_args()
    folder = options.results / "discovery"
    data, tracks = store.load(folder / "filtered", Filtered), store.load(folder / "track_vectors", TrackVectors)
    training = known_sequences(data.sequences.take(data.training), tracks.rows)[1]
    for name in ("seq2seq", "seq2seq_bidirectional"):
        settings = Settings(**store.read_manifest(folder / "embeddings" / name)["settings"], seed=0)
        ours, plain = compare(standardised(tracks), training, settings, options.steps)
        print(
            f"{name}, {torch.get_num_threads()} threads: {ours:.0f} playlists a second "
            f"against {plain:.0f} the plain way, {ours / plain:.2f} times as many"
        )


if __name__ == "__main__":
    main()

"""The time of one seq2seq epoch at the paper's size, on random playlists. It needs only torch and numpy.

python -m benchmarks.seq2seq_epoch --gpu
python -m benchmarks.seq2seq_epoch --batch 32 --steps 200    # on a CPU: part of an epoch, scaled up

The paper gives no mean length, so lengths are log-normal around --mean-length, from 10 to 5,000.
"""

import argparse
import time

import numpy as np
import torch

from segue.devices import device_for
from segue.embeddings.autoencoder_training import Sequences, Settings, Trainer
from segue.errors import InputError

DIMENSIONS = 128


def random_playlists(count, tracks, mean_length, rng):
    lengths = rng.lognormal(np.log(mean_length) - 0.5, 1, count).clip(10, 5000).astype(np.int64)
    # Zipf's law: the logarithm of a track's rank is uniform.
    ids = (tracks ** rng.random(lengths.sum(), np.float32)).astype(np.int32) % tracks
    return Sequences(np.concatenate([[0], lengths.cumsum()]), ids)


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--gpu", action="store_true")
    parser.add_argument("--bidirectional", action="store_true")
    parser.add_argument("--playlists", type=int, default=755_000)
    parser.add_argument("--tracks", type=int, default=2_400_000)
    parser.add_argument("--mean-length", type=int, default=100)
    parser.add_argument("--batch", type=int, default=256)
    parser.add_argument("--steps", type=int, help="time only so many batches")
    options = parser.parse_args()
    try:
        device = device_for(options.gpu, "the device")
    except InputError as error:
        parser.exit(1, f"{error}\n")

    rng = np.random.default_rng(0)
    playlists = random_playlists(options.playlists, options.tracks, options.mean_length, rng)
    vectors = rng.standard_normal((options.tracks, DIMENSIONS), np.float32).astype(np.float16)
    settings = Settings(
        hidden=128, bidirectional=options.bidirectional, negatives=256, learning_rate=0.01, content_weight=2.0,
        length_weight=1.5, epochs=1, patience=1, check_steps=1, batch=options.batch, most_playlists=0,
        gpu=options.gpu, seed=0,
    )  # fmt: skip
    trainer = Trainer(vectors, playlists, playlists, settings)
    epoch = list(trainer.schedule())
    batches = epoch[: options.steps]
    started = time.perf_counter()
    for rows in batches:
        trainer.learn(rows, settings.learning_rate)
    if options.gpu:
        torch.cuda.synchronize()
    seconds = time.perf_counter() - started

    hardware = torch.cuda.get_device_name(device) if options.gpu else f"{torch.get_num_threads()} CPU threads"
    print(f"{options.playlists:,} playlists, {len(playlists.ids):,} entries, {options.tracks:,} tracks")
    print(f"{hardware}, {trainer.precision}: {len(batches):,} of {len(epoch):,} batches in {seconds:.1f} s")
    print(f"an epoch at that pace: {seconds * len(epoch) / len(batches) / 60:.1f} minutes")


if __name__ == "__main__":
    main()

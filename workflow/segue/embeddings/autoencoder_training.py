"""Training the seq2seq network. It imports only torch and numpy, so it runs on a bare GPU node."""

import hashlib
import logging
import math
import zipfile
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
import numpy.typing as npt
import torch
from torch import Tensor

from segue.devices import device_for, product_type
from segue.embeddings.autoencoder import Autoencoder
from segue.errors import InputError

log = logging.getLogger(__name__)

Array = npt.NDArray[Any]
# A batch of playlists longer than this holds fewer of them, which bounds its memory.
USUAL_LENGTH = 256
WARM_UP_STEPS = 20


class Sequences(NamedTuple):
    """Playlist `i` is `ids[starts[i]:starts[i + 1]]`, as rows of the table of track vectors. None is empty."""

    starts: Array
    ids: Array

    def padded(self, rows: Array, device: torch.device) -> tuple[Tensor, Tensor]:
        """The ids of these playlists, each padded with its last, and their lengths."""
        lengths = self.starts[rows + 1] - self.starts[rows]
        ids = self.ids[self.starts[rows, None] + np.minimum(np.arange(lengths.max()), lengths[:, None] - 1)]
        return torch.from_numpy(ids).to(device), torch.from_numpy(lengths).to(device)

    def batches(self, size: int, rng: np.random.Generator) -> list[Array]:
        """Every playlist once, among others of its length, the batches in a random order."""
        lengths = np.diff(self.starts)
        order = np.lexsort([rng.random(len(lengths)), lengths])
        room = np.cumsum(np.maximum(lengths[order], USUAL_LENGTH)) - 1
        batches = np.split(order, np.flatnonzero(np.diff(room // (size * USUAL_LENGTH))) + 1)
        return [batches[i] for i in rng.permutation(len(batches)) if len(batches[i])]

    def noise(self, count: int, rng: np.random.Generator, device: torch.device) -> Tensor:
        return torch.from_numpy(self.ids[rng.integers(len(self.ids), size=count)]).to(device)


@dataclass(frozen=True)
class Settings:
    hidden: int
    bidirectional: bool
    negatives: int
    learning_rate: float
    content_weight: float
    length_weight: float
    epochs: int
    patience: int
    check_steps: int
    batch: int
    most_playlists: int
    gpu: bool
    seed: int


def precision_for(device: torch.device) -> torch.dtype:
    return torch.float16 if device.type == "cuda" else product_type(device)


def initial_network(dimensions: int, hidden: int, bidirectional: bool, seed: int) -> Autoencoder:
    with torch.random.fork_rng(devices=[]):
        torch.manual_seed(seed)
        return Autoencoder(dimensions, hidden, bidirectional)


def weights_of(network: Autoencoder) -> Array:
    return torch.nn.utils.parameters_to_vector(network.parameters()).detach().cpu().numpy()


def set_weights(network: Autoencoder, weights: Array) -> None:
    # Copied in place, since cuDNN keeps an LSTM's weights in one buffer.
    parameters = list(network.parameters())
    with torch.no_grad():
        for parameter, part in zip(
            parameters, torch.tensor(weights).split([p.numel() for p in parameters]), strict=True
        ):
            parameter.copy_(part.view_as(parameter))


class Trainer:
    """Every random draw follows from the seed and the step, so a resumed run equals an unbroken one."""

    def __init__(self, vectors: Array, training: Sequences, validation: Sequences, settings: Settings) -> None:
        self.settings, self.training, self.validation = settings, training, validation
        self.device = device_for(settings.gpu, "discover.seq2seq.device")
        self.precision = precision_for(self.device)
        self.vectors = torch.from_numpy(vectors).to(self.device, self.precision)
        self.network = initial_network(vectors.shape[1], settings.hidden, settings.bidirectional, settings.seed)
        self.network.to(self.device)
        self.optimiser = torch.optim.Adam(self.network.parameters(), settings.learning_rate, fused=True)
        self.scaler = torch.amp.GradScaler(self.device.type, enabled=self.precision == torch.float16)
        self.step, self.stale_checks = 0, 0
        self.best_loss, self.best_weights = math.inf, weights_of(self.network)
        content = hashlib.sha256(repr(settings).encode())
        for array in (vectors, *training, *validation):
            content.update(np.ascontiguousarray(array).data)
        self.fingerprint = content.hexdigest()

    def train(self, checkpoint: Path) -> Array:
        """The weights with the least held-out loss. A checkpoint of the same data and settings is resumed."""
        settings = self.settings
        self.resume(checkpoint)
        batches = list(self.schedule())
        interval = min(settings.check_steps, -(-len(batches) // settings.epochs))
        log.info("%d steps over %d playlists in %s", len(batches), sum(map(len, batches)), self.precision)
        while self.step < len(batches) and self.stale_checks < settings.patience:
            pace = min((self.step + 1) / WARM_UP_STEPS, 1, 2 * (1 - self.step / len(batches)))
            self.learn(batches[self.step], settings.learning_rate * pace)
            if self.step % interval == 0 or self.step == len(batches):
                loss = self.held_out_loss()
                log.info("step %d: held-out loss %.4f", self.step, loss)
                self.stale_checks += 1
                if loss < self.best_loss:
                    self.best_loss, self.best_weights, self.stale_checks = loss, weights_of(self.network), 0
                self.save(checkpoint)
        if self.best_loss == math.inf:
            raise InputError("seq2seq training diverged: lower discover.seq2seq.learning_rate")
        return self.best_weights

    def schedule(self) -> Iterator[Array]:
        seen = 0
        for epoch in range(self.settings.epochs):
            for rows in self.training.batches(self.settings.batch, self._random(0, epoch)):
                if seen >= self.settings.most_playlists > 0:
                    return
                seen += len(rows)
                yield rows

    def learn(self, rows: Array, rate: float) -> None:
        self.optimiser.param_groups[0]["lr"] = rate
        self.optimiser.zero_grad()
        self.scaler.scale(self.loss(self.training, rows, self._random(1, self.step))).backward()
        self.scaler.unscale_(self.optimiser)
        torch.nn.utils.clip_grad_norm_(self.network.parameters(), 1.0, foreach=True)
        self.scaler.step(self.optimiser)
        self.scaler.update()
        self.step += 1

    def loss(self, playlists: Sequences, rows: Array, rng: np.random.Generator) -> Tensor:
        ids, lengths = playlists.padded(rows, self.device)
        noise = self.training.noise(self.settings.negatives, rng, self.device)
        tracks, rivals = (torch.nn.functional.embedding(each, self.vectors) for each in (ids, noise))
        with torch.autocast(self.device.type, self.precision, enabled=self.precision != torch.float32):
            sequence, content, length = self.network.losses(tracks, lengths, rivals)
        return sequence + self.settings.content_weight * content + self.settings.length_weight * length

    def held_out_loss(self) -> float:
        rng = self._random(2, 0)
        batches = self.validation.batches(self.settings.batch, rng)
        with torch.no_grad():
            total = sum(len(rows) * self.loss(self.validation, rows, rng) for rows in batches)
        return float(total) / sum(map(len, batches))

    def save(self, checkpoint: Path) -> None:
        moments = {
            f"adam.{index}.{name}": value.cpu().numpy()
            for index, state in self.optimiser.state_dict()["state"].items()
            for name, value in state.items()
        }
        checkpoint.parent.mkdir(parents=True, exist_ok=True)
        draft = checkpoint.with_suffix(".partial.npz")
        np.savez(
            draft, fingerprint=self.fingerprint, step=self.step, stale_checks=self.stale_checks,
            weights=weights_of(self.network), best_weights=self.best_weights, best_loss=self.best_loss,
            scale=self.scaler.get_scale(), **moments,
        )  # fmt: skip
        draft.replace(checkpoint)

    def resume(self, checkpoint: Path) -> None:
        if not zipfile.is_zipfile(checkpoint):
            return
        with np.load(checkpoint) as saved:
            if saved["fingerprint"] != self.fingerprint:
                log.info("%s is of other data or settings, so training starts afresh", checkpoint)
                return
            self.step, self.stale_checks = int(saved["step"]), int(saved["stale_checks"])
            self.best_loss, self.best_weights = float(saved["best_loss"]), saved["best_weights"]
            set_weights(self.network, saved["weights"])
            self.scaler = torch.amp.GradScaler(
                self.device.type, float(saved["scale"]), enabled=self.scaler.is_enabled()
            )
            optimiser = self.optimiser.state_dict()
            for key in saved.files:
                if key.startswith("adam."):
                    _, index, name = key.split(".")
                    optimiser["state"].setdefault(int(index), {})[name] = torch.from_numpy(saved[key])
            self.optimiser.load_state_dict(optimiser)
        log.info("resumed at step %d", self.step)

    def _random(self, purpose: int, turn: int) -> np.random.Generator:
        return np.random.default_rng([self.settings.seed, purpose, turn])

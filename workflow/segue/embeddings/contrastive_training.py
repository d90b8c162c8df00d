"""Training by InfoNCE: each part of a playlist must pick out the other among a batch of playlists."""

import logging
from collections.abc import Callable

import numpy as np
import torch
from torch.nn import functional

from segue.data.rows import Floats, Rows
from segue.data.vectors import blocks
from segue.models.adamw import AdamW

log = logging.getLogger(__name__)


def train(
    playlists: Rows, bags_of: Callable[[Rows], Rows], fixed: Floats, weights: Floats, *,
    epochs: int, most_playlists: int, batch: int, kept_share: float, temperature: float,
    learning_rate: float, projection_rate: float, seed: int,
) -> Floats:  # fmt: skip
    """The table `weights * (fixed @ projection + own)`, with `projection` and each row's `own` vector learnt."""
    rng = np.random.default_rng(seed)
    seen = min(most_playlists, epochs * playlists.height)
    order = np.concatenate([rng.permutation(playlists.height) for _ in range(-(-seen // playlists.height))])[:seen]
    # A batch is cut from one epoch, or it could hold a playlist as its own rival.
    passes = np.split(order, np.arange(playlists.height, seen, playlists.height))
    batches = [rows[block] for rows in passes for block in blocks(len(rows), batch)]

    projection = torch.eye(fixed.shape[1], requires_grad=True)
    optimiser = AdamW([projection], weight_decay=0)
    own, squares = np.zeros_like(fixed), np.zeros(len(fixed), np.float32)
    for step, rows in enumerate(batches):
        bags = bags_of(two_parts(playlists.take(rows), kept_share, rng))
        used, ids = np.unique(bags.ids, return_inverse=True)
        mix = bags._replace(ids=ids, width=len(used)).weighted(bags.weights * weights[bags.ids]).matrix()
        own_sums = torch.from_numpy(mix @ own[used]).requires_grad_()
        loss = info_nce(torch.from_numpy(mix @ fixed[used]) @ projection + own_sums, temperature)

        pace = min(1, 2 * (1 - step / len(batches)))
        projection_gradient, own_gradient = torch.autograd.grad(loss, [projection, own_sums])
        optimiser.step([projection_gradient], pace * projection_rate)
        # Adagrad with one accumulator a row touches only the rows in the batch.
        gradient = mix.T @ own_gradient.numpy()
        squares[used] += np.einsum("ij,ij->i", gradient, gradient)
        own[used] -= (pace * learning_rate / (np.sqrt(squares[used]) + 1e-9))[:, None] * gradient
        if step % 100 == 0:
            log.info("step %d of %d: loss %.4f", step, len(batches), loss.item())
    own += fixed @ projection.detach().numpy()
    own *= weights[:, None]
    return own


def two_parts(playlists: Rows, kept_share: float, rng: np.random.Generator) -> Rows:
    """Samples of what lies before a cut in each playlist, then samples of what lies after it."""
    owners = playlists.owners
    after = playlists.places >= (rng.uniform(0.3, 0.7, playlists.height) * playlists.lengths)[owners]
    kept = rng.random(len(owners)) < kept_share
    parts = owners + after * playlists.height
    return Rows.of_pairs(parts[kept], playlists.ids[kept], 2 * playlists.height, playlists.width)


def info_nce(parts: torch.Tensor, temperature: float) -> torch.Tensor:
    firsts, seconds = functional.normalize(parts).chunk(2)
    scores = firsts / temperature @ seconds.T
    return -(scores.log_softmax(0).diagonal() + scores.log_softmax(1).diagonal()).mean() / 2

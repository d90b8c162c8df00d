"""The seq2seq network. It imports only torch."""

from typing import NamedTuple

import torch
from torch import Tensor, nn
from torch.nn import functional

# The forget gates start with memories of up to so many tracks (Tallec and Ollivier, 2018).
LONGEST_MEMORY = 250
# Lengths are told apart on a grid of their logarithms, from 2 tracks to over 5,000.
LOG_LENGTH_STEP = 0.125
LOG_LENGTHS = 70
# The length is read from cosines, so that it shapes the embedding's direction, by which playlists are compared.
COSINE_SCALE = 8.0


class Losses(NamedTuple):
    """`sequence` is the autoencoder's own. The others see the embedding alone, which attention could bypass."""

    sequence: Tensor
    content: Tensor
    length: Tensor


class Autoencoder(nn.Module):
    """LSTMs with attention over fixed track vectors. The embedding is the encoder's last state.

    Playlists come as track vectors (playlists, places, dimensions), padded at the end, and their lengths.
    """

    def __init__(self, dimensions: int, hidden: int, bidirectional: bool) -> None:
        super().__init__()
        directions = 2 if bidirectional else 1
        # One LSTM for each direction: packed sequences would lose the CPU's fused kernels.
        self.encoders = nn.ModuleList(_lstm(dimensions, hidden // directions) for _ in range(directions))
        self.decoder = nn.LSTM(dimensions, hidden, batch_first=True)
        self.bridge = nn.Linear(hidden, hidden)
        self.attend = nn.Linear(hidden, hidden, bias=False)
        self.next_track = nn.Linear(2 * hidden, dimensions)
        self.any_track = nn.Linear(hidden, dimensions)
        self.length_marks = nn.Parameter(0.1 * torch.randn(LOG_LENGTHS, hidden))

    def encode(self, tracks: Tensor, lengths: Tensor) -> tuple[Tensor, Tensor]:
        """The state at each place, and the embeddings."""
        rows = torch.arange(len(tracks), device=tracks.device)
        states = self.encoders[0](tracks)[0]
        last = states[rows, lengths - 1]
        if len(self.encoders) == 1:
            return states, last
        mirror = (lengths[:, None] - 1 - torch.arange(tracks.shape[1], device=tracks.device)) % tracks.shape[1]
        mirror = (mirror + rows[:, None] * tracks.shape[1]).flatten()
        backward = _reordered(self.encoders[1](_reordered(tracks, mirror))[0], mirror)
        return torch.cat([states, backward], 2), torch.cat([last, backward[:, 0]], 1)

    def forward(self, tracks: Tensor, lengths: Tensor) -> tuple[Tensor, Tensor, Tensor]:
        """A guess at the vector of each track in turn, one guess for all tracks, and scores for each length."""
        states, embeddings = self.encode(tracks, lengths)
        previous = functional.pad(tracks[:, :-1], (0, 0, 1, 0))
        start = self.bridge(embeddings)[None]
        decoded = self.decoder(previous, (start.tanh(), start))[0]
        keys = states[:, None]
        visible = real_places(tracks, lengths)[:, None, None]
        context = functional.scaled_dot_product_attention(self.attend(decoded)[:, None], keys, keys, visible)[:, 0]
        each = self.next_track(torch.cat([decoded, context], 2))
        directions = functional.normalize(embeddings.float())
        length = COSINE_SCALE * directions @ functional.normalize(self.length_marks).T
        return each, self.any_track(directions * directions.shape[1] ** 0.5), length

    def losses(self, tracks: Tensor, lengths: Tensor, noise: Tensor) -> Losses:
        """A sampled softmax: each true track competes with `noise`, tracks drawn as often as they occur."""
        each, whole, length = self(tracks, lengths)
        real = real_places(tracks, lengths)
        return Losses(
            (sampled_softmax(each, tracks, noise) * real).sum() / lengths.sum(),
            ((sampled_softmax(whole[:, None], tracks, noise) * real).sum(1) / lengths).mean(),
            length_loss(length, lengths),
        )


def real_places(tracks: Tensor, lengths: Tensor) -> Tensor:
    return torch.arange(tracks.shape[1], device=tracks.device) < lengths[:, None]


def sampled_softmax(guesses: Tensor, tracks: Tensor, noise: Tensor) -> Tensor:
    """-log of the share that the true track takes among itself and the noise, at each place."""
    scale = tracks.shape[-1] ** -0.5
    guesses = guesses * scale
    scores = guesses @ noise.T
    # The log of the sum of exponentials, by way of a fused kernel.
    rivals = scores[..., 0].float() - scores.log_softmax(-1)[..., 0].float()
    return functional.softplus(rivals - (guesses * tracks).sum(-1, dtype=torch.float32))


def length_loss(scores: Tensor, lengths: Tensor) -> Tensor:
    """Cross-entropy against a bell curve around each true length, one step of the grid wide."""
    steps = lengths.log()[:, None] / LOG_LENGTH_STEP - torch.arange(LOG_LENGTHS, device=lengths.device)
    return functional.cross_entropy(scores.float(), (-steps.square() / 2).softmax(1))


def _reordered(values: Tensor, order: Tensor) -> Tensor:
    return values.flatten(0, 1).index_select(0, order).view_as(values)


def _lstm(dimensions: int, hidden: int) -> nn.LSTM:
    lstm = nn.LSTM(dimensions, hidden, batch_first=True)
    with torch.no_grad():
        memory = torch.empty(hidden).uniform_(1, LONGEST_MEMORY).log()
        lstm.get_parameter("bias_ih_l0")[: 2 * hidden] = torch.cat([-memory, memory])
    return lstm

"""The seq2seq network. It imports only torch."""

from typing import NamedTuple

import torch
from torch import Tensor, nn
from torch.nn import functional
from torch.nn.attention import SDPBackend, sdpa_kernel

# The forget gates start with memories of up to so many tracks (Tallec and Ollivier, 2018).
LONGEST_MEMORY = 250
# Lengths are told apart on a grid of their logarithms, from 2 tracks to over 5,000.
LOG_LENGTH_STEP = 0.125
LOG_LENGTHS = 70
# Content and length are read from cosines, so they shape the embedding's direction, by which playlists are compared.
CONTENT_SCALE = 12.0
LENGTH_SCALE = 8.0
# All but cuDNN's, which torch prefers on an H100: it compiles anew for each length, and nearly every batch has its own.
ATTENTION_KERNELS = [SDPBackend.FLASH_ATTENTION, SDPBackend.EFFICIENT_ATTENTION, SDPBackend.MATH]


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
        self.end = nn.Parameter(torch.randn(dimensions))
        self.decoder = nn.LSTM(dimensions, hidden, batch_first=True)
        self.bridge = nn.Linear(hidden, hidden)
        self.attend = nn.Linear(hidden, hidden, bias=False)
        self.next_track = nn.Linear(2 * hidden, dimensions)
        self.track_marks = nn.Linear(dimensions, hidden)
        self.length_marks = nn.Parameter(0.1 * torch.randn(LOG_LENGTHS, hidden))

    def encode(self, tracks: Tensor, lengths: Tensor) -> tuple[Tensor, Tensor]:
        """The state at each place, and the embeddings."""
        rows = torch.arange(len(tracks), device=tracks.device)
        # An end mark lets the last state speak of the whole playlist, while the others serve attention.
        marked = functional.pad(tracks, (0, 0, 0, 1)).index_put((rows, lengths), self.end.to(tracks.dtype))
        states = self.encoders[0](marked)[0]
        if len(self.encoders) == 2:
            places = torch.arange(marked.shape[1], device=tracks.device)
            mirror = torch.where(real_places(marked, lengths), lengths[:, None] - 1 - places, places)
            mirror = (mirror + rows[:, None] * len(places)).flatten()
            states = torch.cat([states, _reordered(self.encoders[1](_reordered(marked, mirror))[0], mirror)], 2)
        return states[:, :-1], states[rows, lengths]

    def forward(self, tracks: Tensor, lengths: Tensor) -> tuple[Tensor, Tensor]:
        """A guess at the vector of each track in turn, and the embeddings."""
        states, embeddings = self.encode(tracks, lengths)
        previous = functional.pad(tracks[:, :-1], (0, 0, 1, 0))
        start = self.bridge(embeddings)[None]
        decoded = self.decoder(previous, (start.tanh(), start))[0]
        keys = states[:, None]
        visible = real_places(tracks, lengths)[:, None, None]
        with sdpa_kernel(ATTENTION_KERNELS):
            context = functional.scaled_dot_product_attention(self.attend(decoded)[:, None], keys, keys, visible)[:, 0]
        return self.next_track(torch.cat([decoded, context], 2)), embeddings

    def losses(self, tracks: Tensor, lengths: Tensor, noise: Tensor) -> Losses:
        """Each true track competes with `noise`: tracks drawn as often as they occur."""
        guesses, embeddings = self(tracks, lengths)
        guesses = guesses * tracks.shape[2] ** -0.5
        sequence = sampled_softmax((guesses * tracks).sum(2, dtype=torch.float32), guesses @ noise.T)
        return Losses(
            (sequence * real_places(tracks, lengths)).sum() / lengths.sum(),
            self.content_loss(embeddings, tracks, lengths, noise),
            self.length_loss(embeddings, lengths),
        )

    def content_loss(self, embeddings: Tensor, tracks: Tensor, lengths: Tensor, noise: Tensor) -> Tensor:
        directions = CONTENT_SCALE * functional.normalize(embeddings.float())[:, None]
        marks = self.track_marks(tracks)
        own = (marks * directions.to(marks.dtype)).sum(2) / torch.linalg.vector_norm(marks, dim=2).clamp(min=1e-4)
        each = sampled_softmax(own.float(), directions @ functional.normalize(self.track_marks(noise).float()).T)
        return ((each * real_places(tracks, lengths)).sum(1) / lengths).mean()

    def length_loss(self, embeddings: Tensor, lengths: Tensor) -> Tensor:
        """Cross-entropy against a bell curve around each true length, one step of the grid wide."""
        cosines = functional.normalize(embeddings.float()) @ functional.normalize(self.length_marks).T
        steps = lengths.log()[:, None] / LOG_LENGTH_STEP - torch.arange(LOG_LENGTHS, device=lengths.device)
        return functional.cross_entropy(LENGTH_SCALE * cosines.float(), (-steps.square() / 2).softmax(1))


def real_places(tracks: Tensor, lengths: Tensor) -> Tensor:
    return torch.arange(tracks.shape[1], device=tracks.device) < lengths[:, None]


def sampled_softmax(own: Tensor, rivals: Tensor) -> Tensor:
    """-log of the share that each score in `own` takes in a softmax with its `rivals`, which lie along a last axis."""
    # logsumexp, by way of a fused kernel.
    total = rivals[..., 0].float() - rivals.log_softmax(-1)[..., 0].float()
    return functional.softplus(total - own)


def _reordered(values: Tensor, order: Tensor) -> Tensor:
    return values.flatten(0, 1).index_select(0, order).view_as(values)


def _lstm(dimensions: int, hidden: int) -> nn.LSTM:
    lstm = nn.LSTM(dimensions, hidden, batch_first=True)
    with torch.no_grad():
        memory = torch.empty(hidden).uniform_(1, LONGEST_MEMORY).log()
        lstm.get_parameter("bias_ih_l0")[: 2 * hidden] = torch.cat([-memory, memory])
    return lstm

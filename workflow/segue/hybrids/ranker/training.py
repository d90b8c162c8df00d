"""Training the network on examples."""

import logging
from collections.abc import Collection

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn.functional import binary_cross_entropy_with_logits as cross_entropy
from torch.nn.functional import softplus
from tqdm import tqdm

from segue.data.rows import Floats
from segue.hybrids.ranker.examples import Examples
from segue.hybrids.ranker.features import CONTEXT, TRACK_FEATURES
from segue.hybrids.ranker.network import Layer, Network

log = logging.getLogger(__name__)

BATCH = 32
# So narrow a view of the query cannot tell training playlists apart, and so cannot learn them by heart.
CONTEXT_UNITS, CONTEXT_DROPOUT = 32, 0.1
PRIOR_LOGITS = (-4.0, -2.0)
MARGIN = 3.0
CHANCE_LOSS, ARTIST_LOSS = 0.1, 0.1


class Scaler:
    """Standardises features, and blanks those of the `dropped` groups."""

    def __init__(self, sample: Floats, names: tuple[str, ...], dropped: Collection[str]) -> None:
        sample = sample.reshape(-1, len(names)).astype(np.float64)
        spread = sample.std(axis=0)
        kept = (spread > 1e-4) & [name.partition(".")[0] not in dropped for name in names]
        self.mean = torch.tensor(sample.mean(axis=0), dtype=torch.float32)
        self.scale = torch.tensor(kept / (spread + 1e-2), dtype=torch.float32)

    def __call__(self, values: Floats) -> Tensor:
        return torch.from_numpy(values).float().sub_(self.mean).mul_(self.scale)

    def absorbed(self, layer: nn.Linear) -> Layer:
        weights = layer.weight.detach() * self.scale
        return Layer(weights.T.contiguous().numpy(), (layer.bias.detach() - weights @ self.mean).numpy())


class Scorer(nn.Module):
    """`Network`, and a shift for much-followed playlists that only training uses."""

    def __init__(self, units: int) -> None:
        super().__init__()
        self.dropout = nn.Dropout(CONTEXT_DROPOUT)
        self.context, self.shift = nn.Linear(len(CONTEXT), CONTEXT_UNITS), nn.Linear(CONTEXT_UNITS, units)
        self.first, self.second = nn.Linear(len(TRACK_FEATURES), units), nn.Linear(units, units // 2)
        self.last = nn.Linear(units // 2, 2)
        self.last.bias.data = torch.tensor(PRIOR_LOGITS)
        self.followed = nn.Parameter(torch.zeros(units))

    def forward(self, features: Tensor, context: Tensor, ordinary: Tensor) -> Tensor:
        shift = self.shift(self.context(self.dropout(context)).relu()) + ~ordinary[:, None] * self.followed
        return self.last(self.second((self.first(features) + shift[:, None]).relu()).relu())


def train(
    examples: Examples,
    units: int,
    epochs: int,
    learning_rate: float,
    weight_decay: float,
    seed: int,
    dropped: Collection[str] = (),
) -> Network:
    """Learn to score each hidden track above all its query's other candidates.

    Two lesser losses make the scores chances, of the track and of its artist. A query's loss is
    divided by its ideal gain, so that queries count as they do in NDCG.
    """
    # One thread, so that the network does not depend on the number of cores.
    torch.set_num_threads(1)
    torch.manual_seed(seed)
    rng, scorer, count = np.random.default_rng(seed), Scorer(units), len(examples.context)
    features = Scaler(examples.features[:: count // 1000 + 1], TRACK_FEATURES, dropped)
    context = Scaler(examples.context, CONTEXT, dropped)
    batches = [batch for _ in range(epochs) for batch in np.array_split(rng.permutation(count), count // BATCH + 1)]
    optimiser = torch.optim.AdamW(scorer.parameters(), learning_rate, weight_decay=weight_decay, fused=True)
    schedule = torch.optim.lr_scheduler.OneCycleLR(optimiser, learning_rate, max(len(batches), 20), pct_start=0.1)
    for batch in tqdm(batches, "training", delay=10, mininterval=10):
        relevant, artist_relevant, weights, ideal, ordinary = (
            torch.from_numpy(values[batch])
            for values in (
                examples.relevant,
                examples.artist_relevant,
                examples.weights,
                examples.ideal_gain,
                examples.ordinary,
            )
        )
        track, artist = scorer(features(examples.features[batch]), context(examples.context[batch]), ordinary).unbind(
            -1
        )
        rivals = (track + (weights * ~relevant + 1e-20).log()).logsumexp(dim=1, keepdim=True)
        losses = softplus(rivals - track - MARGIN) * relevant
        losses += CHANCE_LOSS * cross_entropy(track, relevant.float(), weights, reduction="none")
        losses += ARTIST_LOSS * cross_entropy(artist, artist_relevant.float(), weights.sqrt(), reduction="none")
        optimiser.zero_grad()
        (losses.sum(dim=1) / ideal).mean().backward()
        optimiser.step()
        schedule.step()
    log.info("trained on %d queries in %d steps", count, len(batches))
    return Network(
        context.absorbed(scorer.context),
        _layer(scorer.shift),
        features.absorbed(scorer.first),
        _layer(scorer.second),
        _layer(scorer.last),
    )


def _layer(layer: nn.Linear) -> Layer:
    return Layer(layer.weight.detach().T.contiguous().numpy(), layer.bias.detach().numpy())

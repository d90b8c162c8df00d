"""Training the scorer on examples."""

import logging
import math
from collections.abc import Collection

import numpy as np
import torch
from torch import Tensor
from torch.nn.functional import binary_cross_entropy_with_logits as cross_entropy
from torch.nn.functional import softplus

from segue.data.rows import Floats, Ints
from segue.devices import one_thread, product_type
from segue.models.adamw import AdamW
from segue.models.layers import Layer, converted, parameters
from segue.progress import progress
from segue.ranker.examples import Examples
from segue.ranker.scorer import Scorer, Weights, feature_version
from segue.ranker.settings import RankerSettings

log = logging.getLogger(__name__)

QUERIES_PER_STEP = 32
# So narrow a view of the query cannot tell training playlists apart, and so cannot learn them by heart.
CONTEXT_UNITS, CONTEXT_DROPOUT = 32, 0.1
# About 2% of the candidates are hidden tracks, and 12% are by hidden artists.
PRIOR_LOGITS = (-4.0, -2.0)
# A hidden track's loss fades once its logit comes within this of the log-sum-exp of all other candidates.
MARGIN = 3.0
PROBABILITY_LOSS, ARTIST_LOSS = 0.1, 0.1
# Means and spreads are taken over about so many queries.
SAMPLE = 2000
# A feature that varies by less than the first is constant. The second keeps a nearly constant one from being blown up.
CONSTANT_SPREAD, LEAST_SPREAD = 1e-4, 1e-2
WARM_UP_SHARE, FIRST_PACE, FEWEST_STEPS = 0.1, 0.04, 20
# The momentum is lowest when the step size is highest.
MOST_MOMENTUM, MOMENTUM_DIP = 0.95, 0.1


class Scaler:
    """Standardises features, and leaves out those that are constant or that belong to the `dropped` signals."""

    def __init__(self, sample: Floats, names: list[str], dropped: Collection[str]) -> None:
        spread = sample.std(axis=0, dtype=np.float64)
        wanted = np.array([name.partition(".")[0] not in dropped for name in names], bool)
        (self.used,) = np.nonzero(wanted & (spread > CONSTANT_SPREAD))
        self.names = [names[place] for place in self.used]
        self.mean = sample.mean(axis=0, dtype=np.float64)[self.used].astype(np.float32)
        self.scale = (1 / (spread[self.used] + LEAST_SPREAD)).astype(np.float32)

    def __call__(self, values: Floats, precision: torch.dtype) -> Tensor:
        mean, scale = torch.from_numpy(self.mean), torch.from_numpy(self.scale)
        scaled = torch.empty((*values.shape[:-1], len(self.used)), dtype=precision)
        for start in range(0, len(values), QUERIES_PER_STEP):
            block = values[start : start + QUERIES_PER_STEP].take(self.used, axis=-1)
            scaled[start : start + QUERIES_PER_STEP] = torch.from_numpy(block).float().sub_(mean).mul_(scale)
        return scaled

    def absorbed(self, layer: Layer) -> Layer:
        """The layer that gives the same from the used features as they come."""
        weights = layer.weights * self.scale[:, None]
        return Layer(weights, layer.bias - self.mean @ weights)


@one_thread()
def train(examples: Examples, settings: RankerSettings, dropped: Collection[str] = ()) -> Weights:
    rng, count = np.random.default_rng(settings.seed), len(examples)
    sample = examples.take(slice(None, None, count // SAMPLE + 1))
    of_candidates = Scaler(sample.features[sample.weights > 0], examples.candidate_features, dropped)
    of_queries = Scaler(examples.context, examples.query_features, dropped)
    precision = product_type(torch.device("cpu"))
    features, context = of_candidates(examples.features, precision), of_queries(examples.context, torch.float32)
    initial = _initial_scorer(features.shape[-1], context.shape[-1], settings.units, rng)
    scorer = converted(initial, lambda values: torch.tensor(values, requires_grad=True))
    # Much-followed playlists teach under a shift of their own, which no real query gets.
    followed = torch.zeros(settings.units, requires_grad=True)
    optimiser = AdamW([*parameters(scorer), followed], settings.weight_decay)

    parts = count // QUERIES_PER_STEP + 1
    steps = [rows for _ in range(settings.epochs) for rows in np.array_split(rng.permutation(count), parts)]
    for step, rows in enumerate(progress(steps, "scorer")):
        kept = (rng.random((len(rows), context.shape[1]), np.float32) >= CONTEXT_DROPOUT) / (1 - CONTEXT_DROPOUT)
        shifts = scorer.shifts(context[rows] * torch.from_numpy(kept).float())
        shifts = shifts + torch.from_numpy(~examples.ordinary[rows])[:, None] * followed
        narrow = converted(scorer, lambda values: values.to(precision))
        logits = narrow.logits(features.index_select(0, torch.from_numpy(rows)), shifts[:, None].to(precision))
        gradients = torch.autograd.grad(_loss(logits.float(), examples, rows), optimiser.parameters)
        pace = one_cycle(step / max(len(steps), FEWEST_STEPS))
        optimiser.step(gradients, pace * settings.learning_rate, MOST_MOMENTUM - pace * MOMENTUM_DIP)
    log.info("trained the scorer on %d queries in %d steps", count, len(steps))
    trained = converted(scorer, lambda values: values.detach().numpy())
    trained = trained._replace(
        context=of_queries.absorbed(trained.context), first=of_candidates.absorbed(trained.first)
    )
    return Weights(trained, of_candidates.names, of_queries.names, feature_version())


def one_cycle(done: float) -> float:
    """The share of the largest step size: half a cosine up over the warm-up, and half a cosine down to 0."""
    if done < WARM_UP_SHARE:
        return FIRST_PACE + (1 - FIRST_PACE) * (1 - math.cos(math.pi * done / WARM_UP_SHARE)) / 2
    return (1 + math.cos(math.pi * (done - WARM_UP_SHARE) / (1 - WARM_UP_SHARE))) / 2


def _initial_scorer(candidate_features: int, query_features: int, units: int, rng: np.random.Generator) -> Scorer:
    return Scorer(
        context=Layer.random(query_features, CONTEXT_UNITS, rng),
        shift=Layer.random(CONTEXT_UNITS, units, rng),
        first=Layer.random(candidate_features, units, rng),
        second=Layer.random(units, units // 2, rng),
        last=Layer.random(units // 2, 2, rng)._replace(bias=np.array(PRIOR_LOGITS, np.float32)),
    )


def _loss(logits: Tensor, examples: Examples, rows: Ints) -> Tensor:
    """Each hidden track should score above all of its query's other candidates.

    Two lesser losses make the logits those of probabilities, of the track and of its artist. A query's
    loss is divided by its ideal gain, so that queries count as they do in NDCG.
    """
    relevant, artist_relevant, weights, ideal = (
        torch.from_numpy(values[rows])
        for values in (examples.relevant, examples.artist_relevant, examples.weights, examples.ideal_gain)
    )
    track, artist = logits.movedim(-1, 0).contiguous()
    others = (track + (weights * ~relevant + 1e-20).log()).logsumexp(dim=1, keepdim=True)
    losses = softplus(others - track - MARGIN) * relevant
    losses += PROBABILITY_LOSS * cross_entropy(track, relevant.float(), weights, reduction="none")
    losses += ARTIST_LOSS * cross_entropy(artist, artist_relevant.float(), weights.sqrt(), reduction="none")
    return (losses.sum(dim=1) / ideal).mean()

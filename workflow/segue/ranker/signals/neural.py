"""What the network of the method `neural` says, and attention from the candidate to the seeds in its space.

    logit        the candidate's logit less that of the network's best track
    dot          the same without the priors
    cosine       the cosine of its vector with the query's
    length       the length of its vector

With c, its cosine with each of the 32 seeds that are nearest to hidden positions:

    nearest      the greatest c
    attended     the mean of c under the weights softmax(10 c)
    mean, late   the plain mean of c, and that under each seed's weight `near`

Of the query: `spread` is ln of the sum of exp(logit) over the network's offer, and `length` that of its vector.
"""

from dataclasses import dataclass
from typing import Self

import numpy as np

from segue.data.rows import Floats, Rows
from segue.models.neural import Neural
from segue.ranker.batch import Batch, Columns, Features
from segue.ranker.search import Search
from segue.ranker.signal import Material, Signal

# The network offers this share of the candidates, each at OFFER exp(OFFER_POWER logit).
OFFERED_SHARE, OFFER, OFFER_POWER = 0.5, 0.7, 0.7
ATTENDED_SEEDS, SHARPNESS = 32, 10


@dataclass(frozen=True)
class NeuralSignal(Signal):
    network: Neural

    @classmethod
    def fit(cls, material: Material) -> Self:
        assert material.network is not None
        return cls(material.network)

    def offer(self, search: Search, most: int) -> Rows:
        network, queries = self.network, search.queries
        best = network.best(network.query_vectors(queries), int(most * OFFERED_SHARE), queries.seed_sets)
        return best.weighted(OFFER * np.exp(OFFER_POWER * (best.weights - best.weights[best.starts[best.owners]])))

    def describe(self, batch: Batch) -> Features:
        network, candidates, offered = self.network, batch.candidates, batch.offers[type(self)]
        queries, best = network.query_vectors(batch.queries), offered.first(1)
        each = [self._of_query(batch, query, vector) for query, vector in enumerate(queries)]
        features = {name: np.concatenate([values[name] for values in each]) for name in each[0]}
        best_dots = best.sums(np.sum(network.tracks.of_items(best.ids) * queries[best.owners], axis=1))
        features["dot"] -= best_dots.repeat(candidates.lengths)
        priors = network.priors[candidates.ids] - best.sums(network.priors[best.ids]).repeat(candidates.lengths)
        spread = np.log(np.maximum(offered.sums((offered.weights / OFFER) ** (1 / OFFER_POWER)), 1))
        return Features(
            features | {"logit": features["dot"] + priors},
            {"spread": spread, "length": np.linalg.norm(queries, axis=1)},
        )

    def _of_query(self, batch: Batch, query: int, vector: Floats) -> Columns:
        tracks, seeds = self.network.tracks, batch.seeds.tracks
        near = seeds.weights["near"][seeds.rows.starts[query] : seeds.rows.starts[query + 1]]
        chosen = np.argsort(-near, kind="stable")[:ATTENDED_SEEDS]
        keys = np.vstack([vector, tracks.of_items(seeds.rows.row(query)[chosen])])
        candidates = tracks.of_items(batch.candidates.row(query))
        key_lengths, lengths = (np.sqrt(np.einsum("ij,ij->i", each, each)) + 1e-9 for each in (keys, candidates))
        cosines = (keys / key_lengths[:, None]) @ candidates.T / lengths
        to_query, to_seeds = cosines[0], cosines[1:] if len(chosen) else np.zeros_like(cosines)
        attention = np.exp(SHARPNESS * to_seeds)
        return {
            "dot": to_query * lengths * key_lengths[0],
            "cosine": to_query,
            "length": lengths,
            "nearest": to_seeds.max(axis=0),
            "attended": (attention * to_seeds).sum(axis=0) / attention.sum(axis=0),
            "mean": to_seeds.mean(axis=0),
            "late": near[chosen] @ cosines[1:] / (near[chosen].sum() + 1e-9),
        }

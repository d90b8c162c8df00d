"""What networks like the method `neural` say, and attention from the candidate to the seeds in their space.

Each feature is the mean over the networks. The first one offers candidates. A new track has its artist's vector.

    logit        the candidate's logit less that of the best track on offer
    dot          the same without the priors
    cosine       the cosine of its vector with the query's
    length       the length of its vector

With c, its cosine with each of the 32 seeds that are nearest to hidden positions:

    nearest      the greatest c
    attended     the mean of c under the weights softmax(10 c)
    mean, late   the plain mean of c, and that under each seed's weight `near`

Of the query: `spread` is ln of the sum of exp(logit) over the offer, and `length` that of its vector.
"""

from dataclasses import dataclass
from typing import Self

import numpy as np

from segue.data.rows import Floats, Ints, Rows
from segue.models.neural import Neural
from segue.ranker.batch import Batch, Columns, Features
from segue.ranker.search import Search
from segue.ranker.signal import Material, Signal

# The network offers this share of the candidates, each at OFFER exp(OFFER_POWER logit).
OFFERED_SHARE, OFFER, OFFER_POWER = 0.5, 0.7, 0.7
ATTENDED_SEEDS, SHARPNESS = 32, 10


@dataclass(frozen=True)
class NeuralSignal(Signal):
    networks: list[Neural]
    # For each track, which of a network's items has its vector.
    items: Ints

    @classmethod
    def fit(cls, material: Material) -> Self:
        artists, tracks = material.corpus.track_artists, np.arange(len(material.index.counts), dtype=np.int32)
        return cls(
            material.networks, np.where(material.corpus.new_tracks & (artists >= 0), len(tracks) + artists, tracks)
        )

    def offer(self, search: Search, most: int) -> Rows:
        network, queries = self.networks[0], search.queries
        best = network.best(network.query_vectors(queries), int(most * OFFERED_SHARE), queries.seed_sets)
        return best.weighted(OFFER * np.exp(OFFER_POWER * (best.weights - best.weights[best.starts[best.owners]])))

    def describe(self, batch: Batch) -> Features:
        offered = batch.offers[type(self)]
        each = [self._by_network(network, batch, offered.first(1)) for network in self.networks]
        spread = np.log(np.maximum(offered.sums((offered.weights / OFFER) ** (1 / OFFER_POWER)), 1))
        return Features(
            _means([features.candidates for features in each]),
            _means([features.queries for features in each]) | {"spread": spread},
        )

    def _by_network(self, network: Neural, batch: Batch, best: Rows) -> Features:
        candidates = batch.candidates._replace(ids=self.items[batch.candidates.ids])
        queries, seeds = network.query_vectors(batch.queries), batch.seeds.tracks
        nearness = np.split(seeds.weights["near"], seeds.rows.starts[1:-1])
        each = [
            _of_query(network, vector, seeds.rows.row(query), nearness[query], candidates.row(query))
            for query, vector in enumerate(queries)
        ]
        features = {name: np.concatenate([values[name] for values in each]) for name in each[0]}
        best_dots = best.sums(np.sum(network.items.of_items(best.ids) * queries[best.owners], axis=1))
        features["dot"] -= best_dots.repeat(candidates.lengths)
        priors = network.priors[candidates.ids] - best.sums(network.priors[best.ids]).repeat(candidates.lengths)
        return Features(features | {"logit": features["dot"] + priors}, {"length": np.linalg.norm(queries, axis=1)})


def _of_query(network: Neural, vector: Floats, seeds: Ints, nearness: Floats, candidates: Ints) -> Columns:
    chosen = np.argsort(-nearness, kind="stable")[:ATTENDED_SEEDS]
    keys, vectors = np.vstack([vector, network.items.of_items(seeds[chosen])]), network.items.of_items(candidates)
    key_lengths, lengths = (np.sqrt(np.einsum("ij,ij->i", each, each)) + 1e-9 for each in (keys, vectors))
    cosines = (keys / key_lengths[:, None]) @ vectors.T / lengths
    to_query, to_seeds = cosines[0], cosines[1:] if len(chosen) else np.zeros_like(cosines)
    attention = np.exp(SHARPNESS * to_seeds)
    return {
        "dot": to_query * lengths * key_lengths[0],
        "cosine": to_query,
        "length": lengths,
        "nearest": to_seeds.max(axis=0),
        "attended": (attention * to_seeds).sum(axis=0) / attention.sum(axis=0),
        "mean": to_seeds.mean(axis=0),
        "late": nearness[chosen] @ cosines[1:] / (nearness[chosen].sum() + 1e-9),
    }


def _means(tables: list[Columns]) -> Columns:
    return {name: np.mean([table[name] for table in tables], axis=0) for name in tables[0]}

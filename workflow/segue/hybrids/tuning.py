"""The search for `tuned`'s weights, on cached rankings."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np
import polars as pl
from scipy.optimize import minimize

from segue.compiled import compiled, in_batches
from segue.data.queries import Queries
from segue.data.ranking import DEPTH, Ranking
from segue.data.rows import Flags, Floats, Ints, Rows
from segue.evaluation.metrics import hits, merit
from segue.hybrids.tuned import SEED_COUNTS, Tuned, seed_groups, unit_scaled, usable

# No part drops out of the search altogether.
LEAST_WEIGHT = 0.001
# Where there are seeds, a part that reads titles starts at this share of the others' weight.
TITLE_START = 0.3


@dataclass(frozen=True)
class Pool:
    """All tracks that some part lists for each query, by id, with every part's score."""

    starts: Ints
    scores: Floats
    relevant: Flags
    sizes: Ints

    @staticmethod
    def of(rankings: Sequence[Ranking], counted: Flags, hidden: Rows) -> Pool:
        tracks = np.hstack([np.where(counted[:, [i]], ranking.tracks, -1) for i, ranking in enumerate(rankings)])
        query, at = np.nonzero(tracks >= 0)
        pairs, slots = np.unique(query * hidden.width + tracks[query, at], return_inverse=True)
        scores, relevant = np.zeros((len(rankings), len(pairs)), np.float32), np.zeros(len(pairs), bool)
        scores[at // DEPTH, slots] = np.hstack([ranking.scores for ranking in rankings])[query, at]
        relevant[slots] = hits(tracks, hidden)[query, at]
        starts = np.searchsorted(pairs, np.arange(len(tracks) + 1) * hidden.width)
        return Pool(starts, scores, relevant, hidden.lengths)

    def merits(self, weights: Floats, measure: str) -> Floats:
        """Each query's merit under these weights."""

        def batch(start: int, stop: int) -> Floats:
            found = _hit_ranks(self.starts[start : stop + 1], self.scores, self.relevant, weights.astype(np.float32))
            return merit(measure, Rows.of(*found, DEPTH), self.sizes[start:stop])

        return np.concatenate(in_batches(batch, len(self.sizes), 500, "weights"))


def tune(
    queries: Queries,
    hidden: Rows,
    rankings: Mapping[str, Ranking],
    by_title: Flags,
    evaluations: int,
    caution: float,
    measure: str = "ndcg",
) -> tuple[Tuned, pl.DataFrame]:
    """The hybrid, and a table of its weights.

    Each number of seeds starts from the weights that are best for all queries together, and pays
    `caution` times its squared distance from them, in the summed measure: many queries outweigh that, few do not.
    """
    counted, groups = usable(queries, by_title), seed_groups(queries)
    parts = [unit_scaled(ranking) for ranking in rankings.values()]

    def best(rows: Ints, start: Floats, caution: float) -> Floats:
        if not len(rows):
            return start
        pool = Pool.of([part.take(rows) for part in parts], counted[rows], hidden.take(rows))

        def loss(weights: Floats) -> float:
            return float(caution * np.sum((_shares(weights) - start) ** 2) - pool.merits(weights, measure).sum())

        options = {"maxfev": evaluations, "initial_tr_radius": 0.1, "final_tr_radius": 0.003}
        bounds = [(LEAST_WEIGHT, 1)] * len(start)
        return _shares(minimize(loss, start, method="COBYQA", bounds=bounds, options=options).x)

    common = best(np.flatnonzero(groups > 0), _shares(np.where(by_title, TITLE_START, 1)), caution)
    starts = [_shares(by_title + LEAST_WEIGHT), *[common] * (len(SEED_COUNTS) - 1)]
    weights = np.array([best(np.flatnonzero(groups == group), start, caution) for group, start in enumerate(starts)])
    weights[0] = _shares(weights[0] * by_title) if by_title.any() else common
    table = pl.DataFrame({"seeds": SEED_COUNTS, "queries": np.bincount(groups, minlength=len(SEED_COUNTS))})
    tuned = Tuned(list(rankings), by_title, weights, unit_lists=True)
    return tuned, table.hstack(pl.DataFrame(weights, list(rankings), orient="row"))


def _shares(weights: Floats) -> Floats:
    return weights / weights.sum()


@compiled
def _hit_ranks(starts: Ints, scores: Floats, relevant: Flags, weights: Floats) -> tuple[Ints, Ints]:
    """How many hidden tracks each query's pool holds, and their ranks in the mix, rising."""
    counts, ranks, done = (
        np.zeros(len(starts) - 1, np.int64),
        np.empty(relevant[starts[0] : starts[-1]].sum(), np.int32),
        0,
    )
    for query in range(len(counts)):
        first, last = starts[query], starts[query + 1]
        mixed = np.zeros(last - first, np.float32)
        for part, weight in enumerate(weights):
            own = scores[part, first:last]
            for i in range(len(mixed)):
                mixed[i] += weight * own[i]
        for hit in np.flatnonzero(relevant[first:last]):
            score, before, after = mixed[hit], mixed[:hit], mixed[hit:]
            rank = 0
            for i in range(len(before)):
                rank += before[i] >= score
            for i in range(len(after)):
                rank += after[i] > score
            ranks[done + counts[query]] = rank
            counts[query] += 1
        ranks[done : done + counts[query]].sort()
        done += counts[query]
    return counts, ranks

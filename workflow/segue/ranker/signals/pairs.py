"""How often the candidate stands with each single seed. Sums over neighbours cannot tell one strong tie from many weak.

With m neighbours that hold both, a pair's strength is m / sqrt((n(seed) + 5) (n(candidate) + 5)).

    strongest   the greatest strength over the seeds
    squared     the mean of the squared strengths, times 10
    repeated    the share of the seeds with m > 1
    met         the share of the seeds with m > 0
"""

import numpy as np

from segue.compiled import compiled
from segue.data.rows import Floats, Ints, Rows
from segue.ranker.batch import Batch, Features, log_amount
from segue.ranker.loops import row
from segue.ranker.signal import Signal

SHRINKAGE = 5
# It brings a typical squared strength within the range of a log amount.
GAIN = 10


class Pairs(Signal):
    def describe(self, batch: Batch) -> Features:
        seeds, candidates = batch.seeds.tracks.rows, batch.candidates
        seed_scales, scales = (
            1 / np.sqrt(batch.index.counts[tracks.ids] + SHRINKAGE, dtype=np.float32) for tracks in (seeds, candidates)
        )
        holders = batch.seed_matches.rows.transposed()
        strongest, squared, repeated, met = _pair_sums(
            seeds.starts, seed_scales, holders, batch.candidate_matches.rows, candidates.starts
        )
        each = (1 / np.maximum(seeds.lengths, 1)).astype(np.float32).repeat(candidates.lengths)
        values = {
            "strongest": strongest * scales,
            "squared": GAIN * squared * scales**2 * each,
            "repeated": repeated * each,
            "met": met * each,
        }
        return Features({name: log_amount(value) for name, value in values.items()}, {})


@compiled
def _pair_sums(
    seed_starts: Ints, seed_scales: Floats, holders: Rows, held: Rows, candidate_starts: Ints
) -> tuple[Floats, Floats, Floats, Floats]:
    """`holders` lists the neighbours with each seed, and `held` the candidates in each neighbour."""
    together, strongest = np.zeros(held.width, np.float32), np.zeros(held.width, np.float32)
    squared, repeated, met = np.zeros_like(together), np.zeros_like(together), np.zeros_like(together)
    for query in range(len(seed_starts) - 1):
        for seed in range(seed_starts[query], seed_starts[query + 1]):
            for neighbour in row(holders, seed):
                for entry in range(np.uint64(held.starts[neighbour]), np.uint64(held.starts[neighbour + 1])):
                    together[np.uint32(held.ids[entry])] += 1
            scale = seed_scales[seed]
            for candidate in range(np.uint64(candidate_starts[query]), np.uint64(candidate_starts[query + 1])):
                count = together[candidate]
                strongest[candidate] = max(strongest[candidate], count * scale)
                squared[candidate] += (count * scale) ** 2
                repeated[candidate] += np.float32(count > 1)
                met[candidate] += np.float32(count > 0)
                together[candidate] = 0
    return strongest, squared, repeated, met

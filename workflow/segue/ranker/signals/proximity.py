"""How closely a candidate follows or precedes the seeds, and their artists, in the neighbours' own order.

In each of the 400 nearest playlists, a seed at a distance d adds w · sqrt(similarity) · exp(-d / reach), where the
reach depends on the side of the seed. A feature is the share of the sum of w · sqrt(similarity) that a candidate gets.
NAME_for_artist is the same for all entries of the candidate's artist together, in the 150 nearest.

    feature                w of a seed track, over sqrt(n(track) + 2)
    after, before          next + 0.02
    near, far              1
    late_near, late_far    near, and far

    feature                w of an entry by a seed's artist, times that artist's idf²
    artist, late_artist    sqrt(count), and sqrt(near)
"""

import numpy as np

from segue.compiled import compiled
from segue.data.rows import Floats, Rows, plain
from segue.ranker.batch import Batch, Columns, Features, log_amount
from segue.ranker.loops import Matches, matches
from segue.ranker.signal import Signal

NEAREST, NEAREST_FOR_ARTIST = 400, 150
# For a candidate after a seed, and before it. At a reach of 0.01 that side gets nothing.
REACHES = {
    "after": (1, 0.01),
    "before": (0.01, 1),
    "near": (4, 4),
    "far": (20, 20),
    "late_near": (2, 1),
    "late_far": (10, 5),
    "artist": (3, 3),
    "late_artist": (8, 4),
}
KINDS = len(REACHES)
SHRINKAGE = 2
# A seed far from every hidden position still says a little of what stands beside it.
LEAST_NEXT = 0.02
# Beyond these the decay stays as it is, which keeps sums clear of subnormal numbers.
LONGEST_GAP, STEEPEST_DECAY = 127, 20
# Directions by gaps by kinds.
DECAY = np.exp(
    -np.minimum(np.arange(LONGEST_GAP + 1)[:, None] / np.transpose([*REACHES.values()])[:, None], STEEPEST_DECAY)
).astype(np.float32, order="C")


class Proximity(Signal):
    def describe(self, batch: Batch) -> Features:
        index, weights = batch.index, _seed_weights(batch)
        nearest, fewer = (batch.neighbours.first(count) for count in (NEAREST, NEAREST_FOR_ARTIST))
        by_track, totals = _sums(batch, nearest, weights, matches(nearest, index.by_tracks.rows, batch.candidates))
        artists = index.artists.beside(batch.candidates)
        by_artist, artist_totals = _sums(batch, fewer, weights, _artist_entries(batch, fewer, artists))
        shares = {name: batch.log_share(by_track[name], totals[name]) for name in REACHES}
        for name in REACHES:
            own = by_artist[name][batch.artist_places]
            shares[f"{name}_for_artist"] = batch.log_share(own, artist_totals[name])
        return Features(shares, {name: log_amount(total) for name, total in totals.items()})


def _seed_weights(batch: Batch) -> tuple[Floats, Floats]:
    """Seed tracks by kinds, and seed artists by kinds."""
    tracks, artists = batch.seeds.tracks, batch.seeds.artists
    rarity = 1 / np.sqrt(batch.index.counts[tracks.rows.ids] + SHRINKAGE)
    beside = rarity * (tracks.weights["next"] + LEAST_NEXT)
    of_tracks = {"after": beside, "before": beside, "near": rarity, "far": rarity}
    of_tracks |= {"late_near": rarity * tracks.weights["near"], "late_far": rarity * tracks.weights["far"]}
    idf = batch.index.by_artists.idf[artists.rows.ids]
    of_artists = {"artist": idf**2 * np.sqrt(artists.weights["count"])}
    of_artists["late_artist"] = idf**2 * np.sqrt(artists.weights["near"])

    def table(columns: Columns, size: int) -> Floats:
        return plain(np.column_stack([columns.get(name, np.zeros(size)) for name in REACHES]), np.float32)

    return table(of_tracks, len(rarity)), table(of_artists, len(idf))


def _artist_entries(batch: Batch, neighbours: Rows, artists: Rows) -> Matches:
    index = batch.index
    if not len(index.by_artists.rows.ids):
        artists = artists._replace(starts=np.zeros_like(artists.starts))
    return matches(neighbours, index.by_tracks.rows, artists, index.artists.of_track)


def _sums(batch: Batch, neighbours: Rows, weights: tuple[Floats, Floats], targets: Matches) -> tuple[Columns, Columns]:
    """What each target gets, and what each query's seeds give."""
    seeds = batch.seeds
    sources = (
        matches(neighbours, batch.index.by_tracks.rows, seeds.tracks.rows),
        _artist_entries(batch, neighbours, seeds.artists.rows),
    )
    sums, totals = np.zeros((targets.rows.width, KINDS), np.float32), np.zeros((neighbours.height, KINDS), np.float32)
    for source, source_weights in zip(sources, weights, strict=True):
        _spread(neighbours, source, source_weights, targets, sums, totals)
    return dict(zip(REACHES, sums.T, strict=True)), dict(zip(REACHES, totals.T, strict=True))


@compiled
def _spread(
    neighbours: Rows, sources: Matches, weights: Floats, targets: Matches, sums: Floats, totals: Floats
) -> None:
    """Sweep each neighbour forwards and backwards, carrying the decayed weight of the sources passed."""
    carried = np.zeros(KINDS, np.float32)
    for query in range(len(totals)):
        for neighbour in range(neighbours.starts[query], neighbours.starts[query + 1]):
            first, last = sources.rows.starts[neighbour], sources.rows.starts[neighbour + 1]
            if first == last:
                continue
            vote = np.sqrt(neighbours.weights[neighbour])
            for source in range(first, last):
                for kind in range(KINDS):
                    totals[query, kind] += vote * weights[sources.rows.ids[source], kind]
            first_target, last_target = targets.rows.starts[neighbour], targets.rows.starts[neighbour + 1]
            for side in range(2):
                step, source, passed = 1 - 2 * side, last - 1 if side else first, -1
                carried[:] = 0
                for turn in range(last_target - first_target):
                    target = last_target - 1 - turn if side else first_target + turn
                    position = targets.positions[target]
                    while first <= source < last and (position - sources.positions[source]) * step > 0:
                        decay = DECAY[side, min(abs(sources.positions[source] - passed), LONGEST_GAP)]
                        own, passed = weights[sources.rows.ids[source]], sources.positions[source]
                        for kind in range(KINDS):
                            carried[kind] = carried[kind] * decay[kind] + vote * own[kind]
                        source += step
                    if passed >= 0:
                        gap, place = min(abs(position - passed), LONGEST_GAP), np.uint32(targets.rows.ids[target])
                        for kind in range(KINDS):
                            sums[place, kind] += carried[kind] * DECAY[side, np.uint32(gap), kind]

"""What the queries' own seeds say, before any neighbour is looked at."""

from dataclasses import dataclass

import numpy as np

from segue.compiled import compiled
from segue.data.queries import Queries
from segue.data.rows import Flags, Floats, Ints, Rows, plain
from segue.ranker.index import Index

# Over so many positions, a hidden track's bearing on a seed falls to 1/e.
REACHES = {"next": 1.5, "near": 6.0, "far": 20.0}
# The tracks still to come, where no length is declared.
ASSUMED_REST = 60


@dataclass(frozen=True)
class SeedSet:
    """Each query's distinct tracks, artists or albums. Beside their ids lie these `weights`, summed over seeds:

    count      1
    next       the area of exp(-distance / reach) / reach over the hidden positions, for each of REACHES
    near, far
    enclosed   the hidden positions back to the seed before, if that is of the same track, artist or album
    """

    rows: Rows
    weights: dict[str, Floats]

    @staticmethod
    def of(items: Rows, known: Flags, positions: Ints, nearness: dict[str, Floats]) -> SeedSet:
        """From each seed's item, in playlist order. Only the `known` ones count."""
        repeats = (items.ids == np.roll(items.ids, 1)) & (items.places > 0)
        gaps = np.maximum(positions - np.roll(positions, 1) - 1, 0)
        each = {"count": np.ones(len(known)), **nearness, "enclosed": repeats * gaps}
        pairs, places = np.unique(items.pairs[known], return_inverse=True)
        rows = Rows.of(np.bincount(pairs // items.width, minlength=items.height), pairs % items.width, items.width)
        sums = {name: np.bincount(places, values[known], len(pairs)) for name, values in each.items()}
        return SeedSet(rows, {name: values.astype(np.float32) for name, values in sums.items()})

    def prominence(self) -> Floats:
        """Each item's share of its query's seeds, plus its nearness to the hidden positions."""
        counts = self.weights["count"]
        return counts / self.rows.sums(counts)[self.rows.owners] + self.weights["near"]


@dataclass(frozen=True)
class Seeds:
    """A seed that no playlist holds, or that the corpus lacks, still counts through its artist and its album."""

    tracks: SeedSet
    artists: SeedSet
    albums: SeedSet

    @staticmethod
    def of(index: Index, queries: Queries) -> Seeds:
        seeds, positions = queries.seeds_and_artists()
        positions, lengths = plain(positions, np.int32), _full_lengths(queries, seeds, positions)
        areas = nearness_to_hidden(seeds.starts, positions, lengths, np.array(list(REACHES.values())))
        nearness, width = dict(zip(REACHES, areas, strict=True)), len(index.counts)
        is_track = seeds.ids < width
        tracks = seeds._replace(ids=np.where(is_track, seeds.ids, -1), width=width)
        sets = [SeedSet.of(tracks, is_track & (index.counts[tracks.ids] > 0), positions, nearness)]
        for groups, otherwise in ((index.artists, seeds.ids - width), (index.albums, index.albums.none)):
            ids, starts = np.where(is_track, groups.of_track[tracks.ids], otherwise), groups.tracks.starts
            items = seeds._replace(ids=ids, width=groups.tracks.height)
            sets.append(SeedSet.of(items, starts[ids + 1] > starts[ids], positions, nearness))
        return Seeds(*sets)


def _full_lengths(queries: Queries, seeds: Rows, positions: Ints) -> Ints:
    given, declared = (queries.playlists[name].fill_null(0).to_numpy().astype(np.int64) for name in ("given", "length"))
    ends = given.copy()
    np.maximum.at(ends, seeds.owners, positions + 1)
    return np.where(declared > given, np.maximum(declared, ends), ends + ASSUMED_REST)


@compiled
def nearness_to_hidden(starts: Ints, positions: Ints, lengths: Ints, reaches: Floats) -> Floats:
    """Reaches by seeds. On each side of a seed: the area up to the playlist's end, less that of the seeds there."""
    areas = np.zeros((len(reaches), len(positions)), np.float32)
    for kind, reach in enumerate(reaches):
        # A position is a cell of width 1. Another seed's cell has this area times exp(-distance / reach).
        own_cell, other_cell = 1 - np.exp(-0.5 / reach), 2 * np.sinh(0.5 / reach)
        for query, length in enumerate(lengths):
            for direction in (1, -1):
                filled, previous = 0.0, -1
                for seed in np.arange(starts[query], starts[query + 1])[::direction]:
                    to_end = positions[seed] if direction > 0 else length - 1 - positions[seed]
                    filled *= np.exp((previous - to_end) / reach)
                    areas[kind, seed] += max(1 - np.exp(-(to_end + 0.5) / reach) - own_cell - filled, 0)
                    filled, previous = filled + other_cell, to_end
    return areas

"""Playlists copied onto small local ids, so that work on them stays in the cache, and their algebra."""

from typing import NamedTuple

import numpy as np

from segue.compiled import compiled
from segue.data.rows import Floats, Ints
from segue.hybrids.ranker.index import Space


class Numbering(NamedTuple):
    """`local[id]` is an id's local number or -1, `ids` the way back, and `size[0]` how many there are."""

    local: Ints
    ids: Ints
    size: Ints

    @staticmethod
    def empty(width: int) -> "Numbering":
        return Numbering(np.full(width, -1, np.int32), np.empty(width + 1, np.int32), np.zeros(1, np.int64))


class Block(NamedTuple):
    """The neighbours in one space. `weights` holds each local term's squared idf."""

    starts: Ints
    ids: Ints
    weights: Floats
    scales: Floats


@compiled
def renumber(numbering: Numbering, ids: Ints, into: Ints) -> None:
    """Write the local numbers of `ids`, giving new ones where needed."""
    local, known, size = numbering.local, numbering.ids, numbering.size[0]
    for i in range(len(ids)):
        item = np.uint32(ids[i])
        number = local[item]
        new = number < 0
        number = size if new else number
        local[item] = into[i] = number
        known[np.uint64(size)] = item
        size += new
    numbering.size[0] = size


@compiled
def numbered(numbering: Numbering, ids: Ints) -> Ints:
    numbers = np.empty(len(ids), np.uint32)
    renumber(numbering, ids, numbers)
    return numbers


@compiled
def clear(numbering: Numbering) -> None:
    for item in numbering.ids[: numbering.size[0]]:
        numbering.local[item] = -1
    numbering.size[0] = 0


@compiled
def block(space: Space, members: Ints, numbering: Numbering) -> Block:
    playlists, idf, scales = space
    starts = np.zeros(len(members) + 1, np.int64)
    for i, member in enumerate(members):
        starts[i + 1] = starts[i] + playlists.starts[member + 1] - playlists.starts[member]
    ids = np.empty(starts[-1], np.uint32)
    for i, member in enumerate(members):
        renumber(numbering, playlists.ids[playlists.starts[member] : playlists.starts[member + 1]], ids[starts[i] :])
    weights = np.empty(numbering.size[0], np.float32)
    for i in range(len(weights)):
        weights[i] = idf[numbering.ids[i]] ** 2
    return Block(starts, ids, weights, scales[members])


@compiled
def gather(block: Block, values: Floats) -> Floats:
    """For each neighbour, the sum of its terms' values."""
    sums = np.empty_like(block.scales)
    for i in range(len(sums)):
        total = np.float32(0)
        for at in range(np.uint64(block.starts[i]), np.uint64(block.starts[i + 1])):
            total += values[block.ids[at]]
        sums[i] = total
    return sums


@compiled
def scatter(block: Block, votes: Floats) -> Floats:
    """For each term, the sum of the votes of the neighbours that hold it."""
    sums = np.zeros(len(block.weights), np.float32)
    for i, vote in enumerate(votes):
        for at in range(np.uint64(block.starts[i]), np.uint64(block.starts[i + 1])):
            sums[block.ids[at]] += vote
    return sums


@compiled
def cosines(block: Block, query: Floats) -> Floats:
    """Each neighbour's tf-idf cosine with term frequencies `query`, which may stop short of the last term."""
    values, square = np.zeros(len(block.weights), np.float32), 1e-9
    for term, frequency in enumerate(query):
        values[term] = frequency * block.weights[term]
        square += frequency * values[term]
    return gather(block, values) * block.scales / np.float32(np.sqrt(square))


@compiled
def gram_product(tracks: Block, artists: Block, votes: Floats) -> Floats:
    """The matrix of the neighbours' cosines with one another, by tracks plus by artists, times `votes`."""
    total = np.zeros(len(votes), np.float32)
    for space in (tracks, artists):
        total += gather(space, scatter(space, votes * space.scales) * space.weights) * space.scales
    return total

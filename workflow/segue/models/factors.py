"""Latent factors, and the exact search for those with the largest dot product."""

from dataclasses import dataclass

import numpy as np

from segue.compiled import compiled, dot, in_batches
from segue.data.rows import Floats, Ints, Rows
from segue.data.vectors import blocks, pooled
from segue.models.selection import NO_KEY, item_of, pack, score_of, select, stack, unpack

BLOCK = 4096
# BLAS rounds differently for each batch shape, so it only makes a shortlist, with room to spare.
SPARE = 32
LARGEST_CODE = 127


@dataclass(frozen=True)
class Factors:
    """Vectors sorted by falling length, so that a search can stop early. Zero vectors are left out.

    Each is kept as bytes and the size of its step, in a quarter of the space.
    """

    codes: Ints
    steps: Floats
    items: Ints
    places: Ints

    @staticmethod
    def of(vectors: Floats) -> Factors:
        steps = (np.maximum(vectors.max(axis=1), -vectors.min(axis=1)) / LARGEST_CODE).astype(np.float32)
        codes = np.zeros(vectors.shape, np.int8)
        for rows in blocks(len(vectors)):
            codes[rows] = np.rint(vectors[rows] / np.where(steps[rows], steps[rows], 1)[:, None])
        lengths = steps * np.sqrt(np.einsum("ij,ij->i", codes, codes, dtype=np.int32))
        items = np.argsort(-lengths, kind="stable")[: np.count_nonzero(lengths)].astype(np.int32)
        places = np.full(len(vectors), -1, np.int32)
        places[items] = np.arange(len(items))
        return Factors(codes[items], steps[items], items, places)

    def vectors(self, places: slice = slice(None)) -> Floats:
        return _decoded(self.codes, self.steps, np.arange(*places.indices(len(self.items)), dtype=np.int32))

    def of_items(self, items: Ints) -> Floats:
        """The vectors of these items, or zeros."""
        return _decoded(self.codes, self.steps, self.places[items])

    def renumbered(self, items: Ints, count: int) -> Factors:
        """With `items[i]` in place of the item i, among `count` items."""
        places = np.full(count, -1, np.int32)
        places[items] = self.places
        return Factors(self.codes, self.steps, items[self.items].astype(np.int32), places)

    def mean(self, rows: Rows) -> Floats:
        """The weighted mean of each row's vectors, or zeros."""
        rows = rows.keep(self.places[rows.ids] >= 0)
        weights, places = rows.matrix().data, self.places[rows.ids]
        totals = rows.sums(weights).astype(np.float32)[:, None]
        sums = pooled(Rows(rows.starts, places, weights * self.steps[places], len(self.items)), self.codes)
        return sums / np.where(totals > 0, totals, 1)

    def top(self, queries: Floats, k: int, exclude: Rows | None = None) -> Rows:
        """The k best items for each query vector, best first. A zero vector finds nothing."""
        barred = exclude or Rows.of(np.zeros(len(queries), np.int64), (), len(self.places))
        queries = np.ascontiguousarray(queries, np.float32)
        wanted = k + SPARE + int(barred.lengths.max(initial=0))

        def block(start: int, stop: int) -> Rows:
            keys = self._shortlist(queries[start:stop], wanted)
            _rescore(keys, queries[start:stop], self.codes, self.steps, self.items, barred, start, k)
            return unpack(keys, len(self.places))

        return stack(in_batches(block, len(queries), 256, "factors"))

    def _shortlist(self, queries: Floats, k: int) -> Ints:
        keys = np.full((len(queries), 2 * k), NO_KEY)
        held, floors = np.zeros(len(queries), np.int64), np.full(len(queries), -np.inf, np.float32)
        lengths = np.linalg.norm(queries, axis=1)
        for first in range(0, len(self.items), BLOCK):
            vectors = self.vectors(slice(first, first + BLOCK))
            ceilings = lengths * np.linalg.norm(vectors[0]) * 1.001
            (hopeful,) = np.nonzero((lengths > 0) & (ceilings >= floors))
            if not len(hopeful):
                break
            _offer(queries[hopeful] @ vectors.T, hopeful, first, keys, held, floors)
        keys[np.arange(2 * k) >= held[:, None]] = NO_KEY
        return keys


@compiled
def _decoded(codes: Ints, steps: Floats, places: Ints) -> Floats:
    vectors = np.empty((len(places), codes.shape[1]), np.float32)
    for row, place in enumerate(places):
        if place < 0:
            vectors[row] = 0
            continue
        code, vector, step = codes[place], vectors[row], steps[place]
        for axis in range(len(code)):
            vector[axis] = code[axis] * step
    return vectors


@compiled
def _offer(scores: Floats, queries: Ints, first: int, keys: Ints, held: Ints, floors: Floats) -> None:
    k = keys.shape[1] // 2
    for row, query in enumerate(queries):
        count, floor = held[query], floors[query]
        for place in range(scores.shape[1]):
            if scores[row, place] >= floor:
                keys[query, count] = pack(scores[row, place], first + place)
                count += 1
                if count == 2 * k:
                    count = select(keys[query], count, k)
                    floor = score_of(keys[query, k - 1])
        held[query], floors[query] = count, floor


@compiled
def _rescore(
    keys: Ints, queries: Floats, codes: Ints, steps: Floats, items: Ints, barred: Rows, first: int, k: int
) -> None:
    for row in range(len(keys)):
        excluded = barred.ids[barred.starts[first + row] : barred.starts[first + row + 1]]
        count = 0
        for key in keys[row]:
            if key != NO_KEY and items[item_of(key)] not in excluded:
                place = item_of(key)
                keys[row, count] = pack(steps[place] * dot(queries[row], codes[place]), items[place])
                count += 1
        keys[row, select(keys[row], count, k) :] = NO_KEY

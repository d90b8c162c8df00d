"""Choosing the best k of many scores, with ties going to the lower id.

A score and its id are packed into one integer key that sorts as the pair should.
"""

import numpy as np

from segue.compiled import compiled
from segue.data.rows import Ints, Rows

NO_KEY = np.iinfo(np.int64).min


@compiled
def pack(score: float, item: int) -> int:
    bits = np.int64(np.float32(score).view(np.int32))
    return ((bits ^ ((bits >> 31) & 0x7FFFFFFF)) << 32) | (0x7FFFFFFF - np.int64(item))  # type: ignore[return-value]


@compiled
def score_of(key: int) -> float:
    bits = key >> 32
    return np.int32(bits ^ ((bits >> 31) & 0x7FFFFFFF)).view(np.float32)  # type: ignore[return-value]


@compiled
def item_of(key: int) -> int:
    return 0x7FFFFFFF - (key & 0x7FFFFFFF)


@compiled
def select(keys: Ints, count: int, k: int) -> int:
    """Move the k largest of `count` distinct keys to the front, the least of them last. Returns how many remain."""
    if count <= k:
        return count
    low, high = 0, count - 1
    while low < high:
        middle = (low + high) // 2
        pivot = keys[middle]
        keys[middle] = keys[high]
        split = low
        for i in range(low, high):
            key = keys[np.uint64(i)]
            keys[np.uint64(i)] = keys[np.uint64(split)]
            keys[np.uint64(split)] = key
            split += key > pivot
        keys[high] = keys[split]
        keys[split] = pivot
        if split >= k - 1:
            high = split - 1
        if split <= k - 1:
            low = split + 1
    return k


def unpack(keys: Ints, width: int) -> Rows:
    """Rows of keys padded with NO_KEY, as ids and scores, best first."""
    keys.sort(axis=1)
    keys = keys[:, ::-1]
    held = keys != NO_KEY
    found = keys[held]
    bits = (found >> 32).astype(np.int32)
    scores = (bits ^ ((bits >> 31) & 0x7FFFFFFF)).view(np.float32)
    return Rows.of(held.sum(axis=1), 0x7FFFFFFF - (found & 0x7FFFFFFF), width, scores)


def stack(blocks: list[Rows]) -> Rows:
    lengths, ids, weights = (
        np.concatenate([getattr(b, name) for b in blocks]) for name in ("lengths", "ids", "weights")
    )
    return Rows.of(lengths, ids, blocks[0].width, weights)

"""Does one part of a playlist find the other? This needs no labels."""

from collections.abc import Callable

import numpy as np

from segue.data.rows import Floats, Rows
from segue.data.vectors import blocks

Embed = Callable[[Rows], Floats]


def halves(playlists: Rows, reach: int | None = None) -> tuple[Rows, Rows]:
    """The tracks before and after each playlist's middle; with `reach`, only so many on each side."""
    offsets = playlists.places - (playlists.lengths // 2)[playlists.owners]
    near = (-reach <= offsets) & (offsets < reach) if reach else True
    return playlists.keep((offsets < 0) & near), playlists.keep((offsets >= 0) & near)


def reciprocal_ranks(embed: Embed, firsts: Rows, seconds: Rows) -> Floats:
    """1 / the rank of each first part's own second part among all second parts, averaged over ties."""
    queries, candidates = embed(firsts), embed(seconds)
    harmonic = harmonic_numbers(len(candidates))
    found = []
    for block in blocks(len(queries), 1024):
        scores = queries[block] @ candidates.T
        own = scores[np.arange(len(block)), block, None]
        above, level = (scores > own).sum(axis=1), (scores >= own).sum(axis=1)
        found.append((harmonic[level] - harmonic[above]) / (level - above))
    return np.concatenate(found)


def harmonic_numbers(count: int) -> Floats:
    return np.concatenate([[0], np.cumsum(1 / np.arange(1, count + 1))])

"""Does one part of a playlist find the other? This needs no labels."""

from collections.abc import Callable

import numpy as np

from segue.data.rows import Floats, Rows
from segue.data.vectors import blocks

Embed = Callable[[Rows], Floats]

REACH = 10


def halves(playlists: Rows, reach: int | None = None) -> tuple[Rows, Rows]:
    """The tracks before and after each playlist's middle; with `reach`, only so many on each side."""
    offsets = playlists.places - (playlists.lengths // 2)[playlists.owners]
    near = (-reach <= offsets) & (offsets < reach) if reach else True
    return playlists.keep((offsets < 0) & near), playlists.keep((offsets >= 0) & near)


def next_ten(playlists: Rows) -> tuple[Rows, Rows]:
    """Parts of one length, since whole halves can be matched by their lengths alone."""
    return halves(playlists.take(np.flatnonzero(playlists.lengths >= 2 * REACH)), REACH)


def merit(embed: Embed, playlists: Rows) -> float:
    """How well the music of one half finds the other: by the next ten, or by whole halves if all are shorter."""
    parts = next_ten(playlists) if playlists.lengths.max() >= 2 * REACH else halves(playlists)
    return float(reciprocal_ranks(embed, *parts).mean())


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

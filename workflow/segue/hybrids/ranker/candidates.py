"""The tracks worth describing: the neighbours' own, and those of the seeds' artists and albums and of the title."""

from typing import NamedTuple

import numpy as np

from segue.compiled import compiled
from segue.data.rows import Floats, Ints
from segue.hybrids.ranker.blocks import scatter
from segue.hybrids.ranker.index import Index
from segue.hybrids.ranker.neighbourhood import Neighbourhood
from segue.hybrids.ranker.seeds import COUNT, NEAR
from segue.hybrids.ranker.votes import trust
from segue.models.selection import item_of, pack, select


class Candidates(NamedTuple):
    """Local tracks, the most promising first; each local track's place among them or -1; and the sums behind them."""

    tracks: Ints
    places: Ints
    promise: Floats
    artist_support: Floats
    album_support: Floats


@compiled
def candidates(index: Index, around: Neighbourhood, most: int) -> Candidates:
    support = scatter(around.tracks, around.similarity * around.similarity * trust(around))
    artist_support, album_support = np.zeros_like(around.artists.weights), np.zeros(around.album_count, np.float32)
    seeds, highest = around.seed_tracks.shape[1], 1e-20
    for track, vote in enumerate(support):
        artist_support[around.artist[track]] += vote
        album_support[around.album[track]] += vote
        highest = max(highest, vote * (track >= seeds))

    promise, keys = np.zeros_like(support), np.empty(len(support) - seeds, np.int64)
    for track in range(seeds, len(support)):
        artist, album, share = around.artist[track], around.album[track], index.artist_shares[around.ids[track]]
        value = (support[track] + 0.5 * artist_support[artist] * share) / highest
        if artist < around.seed_artists.shape[1]:
            value += 0.5 * np.sqrt(
                share * (around.seed_artists[COUNT, artist] / seeds + around.seed_artists[NEAR, artist])
            )
        if album < around.seed_albums.shape[1] and share:
            value += 0.1 * np.sqrt(around.seed_albums[COUNT, album] / seeds + around.seed_albums[NEAR, album])
        if track < len(around.named):
            value += 0.1 * around.named[track] ** 2
        promise[track] = value
        keys[track - seeds] = pack(value, track)

    best = np.sort(keys[: select(keys, len(keys), most)])
    chosen, places = np.empty(len(best), np.int32), np.full(len(support), -1, np.int32)
    for place in range(len(best)):
        chosen[place] = item_of(best[-1 - place])
        places[chosen[place]] = place
    return Candidates(chosen, places, promise, artist_support, album_support)

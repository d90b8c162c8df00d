"""What leads from a query to a suggestion, by the ties that the ranker's signals measure.

A suggestion's tie to a seed is the cosine of their vectors in the networks, which `neural` attends to, or without
networks that of their playlists, as in `pairs`. Sharing an artist or an album, as in `own_artist` and `own_album`,
adds to it. The reason is the strongest tie, or else the title.
"""

from typing import NamedTuple

import numpy as np

from segue.compiled import in_batches
from segue.data.queries import Queries
from segue.data.rows import Flags, Floats, Ints, Rows
from segue.data.vectors import unit
from segue.models.neural import Neural
from segue.ranker.batch import BATCH
from segue.ranker.index import Index

KINDS = ("seed", "artist", "title", "popular")
# A cosine is at most 1, so a seed by the suggestion's own artist always comes first.
SAME_ARTIST, SAME_ALBUM = 2.0, 0.5


class Reasons(NamedTuple):
    """Beside the suggestions: a place in KINDS, the seed track or -1, and that seed's artist or -1.

    For "artist" the suggestion is by that artist. For "seed" it goes with that seed, or with the artist of
    a song that the corpus lacks.
    """

    kind: Ints
    seed: Ints
    artist: Ints


def reasons(index: Index, networks: list[Neural], queries: Queries, tracks: Rows) -> Reasons:
    (seeds, _), found = queries.seeds_and_artists(), np.full((len(Reasons._fields), len(tracks.ids)), -1, np.int32)
    found[0] = np.where(queries.titled, KINDS.index("title"), KINDS.index("popular")).repeat(tracks.lengths)

    def explain(start: int, stop: int) -> None:
        for query in range(start, stop):
            if len(given := seeds.row(query)):
                own = found[:, tracks.starts[query] : tracks.starts[query + 1]]
                tied, ties = _strongest_ties(index, networks, given, tracks.row(query))
                own[:, tied] = np.array(ties)[:, tied]

    in_batches(explain, len(queries), BATCH, "reasons")
    return Reasons(*found)


def _strongest_ties(index: Index, networks: list[Neural], seeds: Ints, tracks: Ints) -> tuple[Flags, Reasons]:
    """Which tracks have any tie to a seed, and for each its strongest. Artists' ids follow the tracks' in `seeds`."""
    width, artists, albums = len(index.counts), index.artists, index.albums
    seed_tracks = np.where(seeds < width, seeds, -1)
    seed_artists = np.where(seeds < width, artists.of_track[seed_tracks], seeds - width)
    seed_albums = np.where(seeds < width, albums.of_track[seed_tracks], albums.none)
    same_artist = (artists.of_track[tracks, None] == seed_artists) & (seed_artists != artists.none)
    same_album = (albums.of_track[tracks, None] == seed_albums) & (seed_albums != albums.none)
    ties = _cosines(index, networks, tracks, seeds) + SAME_ARTIST * same_artist + SAME_ALBUM * same_album
    best, each = ties.argmax(axis=1), np.arange(len(tracks))
    kinds = np.where(same_artist[each, best], KINDS.index("artist"), KINDS.index("seed"))
    credited = np.where(seed_artists == artists.none, -1, seed_artists)
    return ties[each, best] > 0, Reasons(kinds, seed_tracks[best], credited[best])


def _cosines(index: Index, networks: list[Neural], tracks: Ints, seeds: Ints) -> Floats:
    """Tracks by seeds."""
    if networks:
        return np.mean([unit(each.items.of_items(tracks)) @ unit(each.items.of_items(seeds)).T for each in networks], 0)
    # The postings of the artists follow those of the tracks, just as their ids do.
    left, right = (index.postings.take(items).weighted(()) for items in (tracks, seeds))
    return (left.matrix() @ right.matrix().T).toarray() / np.sqrt(np.outer(left.lengths + 1, right.lengths + 1))

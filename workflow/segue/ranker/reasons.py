"""What leads from a query to a suggestion, by the ties that the ranker's signals measure.

A suggestion's tie to a seed is the cosine of their vectors in the networks, which `neural` attends to, or without
networks that of their playlists, as in `pairs`. Sharing an artist or an album, as in `own_artist` and `own_album`,
adds to it. The reason is the strongest tie, or else the title.
"""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
from scipy.sparse import csr_matrix

from segue.compiled import in_batches
from segue.data.queries import Queries
from segue.data.rows import Flags, Floats, Ints, Rows
from segue.data.vectors import unit
from segue.models.neural import Neural
from segue.ranker.batch import BATCH
from segue.ranker.index import Index
from segue.ranker.loops import expanded, matches

KINDS = ("seed", "artist", "title", "popular")
# A cosine is at most 1, so a seed by the suggestion's own artist always comes first.
SAME_ARTIST, SAME_ALBUM = 2.0, 0.5
# So many of a suggestion's playlists stand for all of them.
SAMPLED_PLAYLISTS = 32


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
        batch = seeds.take(np.arange(start, stop)), tracks.take(np.arange(start, stop))
        each = _vector_cosines(networks, *batch) if networks else _playlist_cosines(index, *batch)
        for query, cosines in enumerate(each, start):
            if len(given := seeds.row(query)):
                own = found[:, tracks.starts[query] : tracks.starts[query + 1]]
                tied, ties = _strongest_ties(index, cosines, given, tracks.row(query))
                own[:, tied] = np.array(ties)[:, tied]

    in_batches(explain, len(queries), BATCH, "reasons")
    return Reasons(*found)


def _strongest_ties(index: Index, cosines: Floats, seeds: Ints, tracks: Ints) -> tuple[Flags, Reasons]:
    """Which tracks have any tie to a seed, and for each its strongest. Artists' ids follow the tracks' in `seeds`."""
    width, artists, albums = len(index.counts), index.artists, index.albums
    seed_tracks = np.where(seeds < width, seeds, -1)
    seed_artists = np.where(seeds < width, artists.of_track[seed_tracks], seeds - width)
    seed_albums = np.where(seeds < width, albums.of_track[seed_tracks], albums.none)
    same_artist = (artists.of_track[tracks, None] == seed_artists) & (seed_artists != artists.none)
    same_album = (albums.of_track[tracks, None] == seed_albums) & (seed_albums != albums.none)
    ties = cosines + SAME_ARTIST * same_artist + SAME_ALBUM * same_album
    best, each = ties.argmax(axis=1), np.arange(len(tracks))
    kinds = np.where(same_artist[each, best], KINDS.index("artist"), KINDS.index("seed"))
    credited = np.where(seed_artists == artists.none, -1, seed_artists)
    return ties[each, best] > 0, Reasons(kinds, seed_tracks[best], credited[best])


def _vector_cosines(networks: list[Neural], seeds: Rows, tracks: Rows) -> Iterator[Floats]:
    """For each query, its tracks by its seeds."""
    for query in range(seeds.height):
        pairs = ([unit(each.items.of_items(items.row(query))) for items in (tracks, seeds)] for each in networks)
        yield np.mean([left @ right.T for left, right in pairs], axis=0)


def _playlist_cosines(index: Index, seeds: Rows, tracks: Rows) -> Iterator[Floats]:
    """The same between the sets of playlists that hold them. The postings of the artists follow those of the tracks."""
    width, starts = len(index.counts), index.postings.starts
    each_track = Rows.of(np.ones(len(tracks.ids), int), tracks.ids, width, np.ones(len(tracks.ids)))
    sample = expanded(each_track, index.postings, SAMPLED_PLAYLISTS)
    # The seeds of the other kind become an id that no playlist holds.
    kinds = [(index.by_tracks, np.minimum(seeds.ids, width))]
    if (is_artist := seeds.ids >= width).any():
        kinds.append((index.by_artists, np.where(is_artist, seeds.ids - width, index.artists.none)))
    shared = csr_matrix((len(tracks.ids), len(seeds.ids)))
    for space, ids in kinds:
        wanted = Rows.of(seeds.lengths, ids, space.rows.width + 1)
        held = matches(sample._replace(starts=sample.starts[tracks.starts]), space.rows, wanted).rows
        shared += held._replace(starts=held.starts[sample.starts]).matrix()
    track_counts, seed_counts = (starts[items.ids + 1] - starts[items.ids] for items in (tracks, seeds))
    scales = track_counts / np.maximum(sample.lengths, 1) / np.sqrt(track_counts + 1)
    for query in range(seeds.height):
        rows, columns = (slice(*items.starts[query : query + 2]) for items in (tracks, seeds))
        yield shared[rows, columns].toarray() * scales[rows, None] / np.sqrt(seed_counts[columns] + 1)

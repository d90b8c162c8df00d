"""What a query's own seeds and title say, before any neighbour is looked at."""

from typing import NamedTuple

import numpy as np
from scipy.sparse import hstack

from segue.compiled import compiled
from segue.data.queries import Queries
from segue.data.rows import Floats, Ints, Rows, plain
from segue.hybrids.ranker.index import FACTS, Index
from segue.hybrids.ranker.terms import term_sets, trigrams, words
from segue.models.kernel import top_product

# A seed counts once; by its nearness to hidden positions, at three reaches; and by the hidden
# positions between it and the seed before, if that is of the same track, artist or album.
SEED_WEIGHTS = ("count", "next", "near", "far", "enclosed")
COUNT, NEXT, NEAR, FAR, ENCLOSED = range(len(SEED_WEIGHTS))
REACHES = (1.5, 6.0, 20.0)
# Tracks still to come, where no length is declared.
ASSUMED_REST = 60
QUERY_FEATURES = (
    "seeds",
    "no_seed",
    "one_seed",
    "titled",
    "scattered",
    "declared",
    "rest",
    "artists",
    "albums",
    "runs",
    *FACTS,
)


class Prompts(NamedTuple):
    """Queries as the compiled code takes them: warm seeds alone, and titles as terms."""

    seeds: Rows
    positions: Ints
    lengths: Ints
    trigrams: Rows
    words: Rows

    @staticmethod
    def of(index: Index, queries: Queries) -> "Prompts":
        warm = index.counts[queries.seeds.ids] > 0
        ends = queries.playlists["given"].to_numpy().astype(np.int64)
        np.maximum.at(ends, queries.seeds.owners, queries.positions + 1)
        declared = queries.playlists["length"].fill_null(0).to_numpy()
        return Prompts(
            queries.seeds.keep(warm),
            plain(queries.positions[warm], np.int32),
            np.where(declared > queries.playlists["given"].to_numpy(), np.maximum(declared, ends), ends + ASSUMED_REST),
            term_sets(trigrams(queries.titles), index.known_trigrams),
            term_sets(words(queries.titles), index.known_words),
        )


def nearest_playlists(index: Index, prompts: Prompts, k: int) -> Rows:
    """By a sum of three cosines. The title counts for less as seeds grow, and so do much-followed playlists."""
    tracks = prompts.seeds.distinct()
    artists = _grouped(tracks, index.track_artists, index.artist_tracks)
    spaces: list[tuple[Rows, Floats, Floats | float, Floats | float]] = [
        (tracks, index.tracks.idf, 1, 1),
        (artists, index.artists.idf, np.sqrt(artists.weights), 0.5),
        (prompts.trigrams, index.titles.idf, 1, 0.3 / np.sqrt(1 + tracks.lengths)),
    ]
    vectors = []
    for terms, idf, frequencies, share in spaces:
        values = frequencies * idf[terms.ids]
        vectors.append(
            terms.weighted(
                values * idf[terms.ids] * (share / np.sqrt(terms.sums(values**2) + 1e-9))[terms.owners]
            ).matrix()
        )
    return top_product(Rows.of_matrix(hstack(vectors, "csr")), index.postings, k, scale=0.7 + 0.3 * index.ordinary)


def query_features(index: Index, queries: Queries, prompts: Prompts) -> Floats:
    seeds, table = prompts.seeds, queries.playlists
    sizes, artists = seeds.lengths, index.track_artists[seeds.ids]
    rest = np.maximum((table["length"] - table["given"]).fill_null(0).to_numpy(), 0)
    totals = [
        _grouped(seeds, index.track_artists, index.artist_tracks).lengths,
        _grouped(seeds, index.track_albums, index.album_tracks).lengths,
        seeds.sums((artists == np.roll(artists, 1)) & (seeds.places > 0)),
        *map(seeds.sums, index.facts[seeds.ids].T),
    ]
    kinds = [
        np.log1p(sizes),
        sizes == 0,
        sizes == 1,
        queries.titled,
        table["scattered"].to_numpy(),
        rest > 0,
        np.log1p(rest),
    ]
    return np.column_stack([*kinds, *(total / np.maximum(sizes, 1) for total in totals)]).astype(np.float32)


def _grouped(tracks: Rows, track_groups: Ints, group_tracks: Rows) -> Rows:
    """How many of each row's tracks each artist or album has."""
    groups = tracks._replace(ids=track_groups[tracks.ids], width=group_tracks.height).summed()
    return groups.keep(groups.ids < groups.width - 1)


@compiled
def nearness_to_hidden(positions: Ints, length: int) -> Floats:
    """Reaches by seeds: the area of exp(-distance / reach) over the positions that no seed fills."""
    areas = np.zeros((len(REACHES), len(positions)), np.float32)
    for lane, reach in enumerate(REACHES):
        own = 1 - np.exp(-0.5 / reach)
        other = 2 * np.sinh(0.5 / reach)
        for way in (1, -1):
            filled, previous = 0.0, -1
            for seed in np.arange(len(positions))[::way]:
                at = positions[seed] if way > 0 else length - 1 - positions[seed]
                filled *= np.exp((previous - at) / reach)
                areas[lane, seed] += max(1 - np.exp(-(at + 0.5) / reach) - own - filled, 0)
                filled, previous = filled + other, at
    return areas


@compiled
def seed_weights(groups: Ints, nearness: Floats, positions: Ints, size: int) -> Floats:
    """SEED_WEIGHTS by groups, where `groups` numbers each seed's track, artist or album."""
    sums = np.zeros((len(SEED_WEIGHTS), size), np.float32)
    for seed, group in enumerate(groups):
        sums[COUNT, group] += 1
        for lane in range(len(nearness)):
            sums[NEXT + lane, group] += nearness[lane, seed]
        if seed and groups[seed - 1] == group:
            sums[ENCLOSED, group] += max(positions[seed] - positions[seed - 1] - 1, 0)
    return sums

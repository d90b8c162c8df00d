"""Candidates and their features: the same code for training, the challenge and a single playlist."""

from typing import NamedTuple

import numpy as np

from segue.compiled import compiled
from segue.data.queries import Queries
from segue.data.rows import Floats, Ints, Rows
from segue.hybrids.ranker.candidates import Candidates, candidates
from segue.hybrids.ranker.index import DATES, FACTS, HABITS, POPULARITY, Index
from segue.hybrids.ranker.neighbourhood import Neighbourhood, Numberings, neighbourhood, row, title_match
from segue.hybrids.ranker.proximity import REACHES, proximity
from segue.hybrids.ranker.seeds import QUERY_FEATURES, SEED_WEIGHTS, Prompts, nearest_playlists, query_features
from segue.hybrids.ranker.votes import ARTIST_VOTES, VOTES, votes

# A feature's name starts with its group, which an ablation removes as one.
# These are taken as shares of their query's largest, which becomes a feature of the query.
RELATIVE = (
    *VOTES,
    *(f"{name}.by_artist" for name in VOTES[:ARTIST_VOTES]),
    *(f"proximity.{name}{whose}" for whose in ("", ".by_artist") for name in REACHES),
    "overall.promise", "overall.by_artist", "overall.by_album",
)  # fmt: skip
ABSOLUTE = (
    *(f"own_{kind}.{name}" for kind in ("artist", "album") for name in SEED_WEIGHTS),
    "named.share",
    "named.weight",
)
FACT_GROUPS = {"popularity": POPULARITY, "habits": HABITS, "dates": DATES}
FACT_NAMES = tuple(f"{group}.{name}" for group, names in FACT_GROUPS.items() for name in names)
TRACK_FEATURES = RELATIVE + ABSOLUTE + FACT_NAMES
CONTEXT = (*(f"query.{name}" for name in QUERY_FEATURES[: -len(FACTS)]), *FACT_NAMES, *RELATIVE)
# Features are on a log scale down to about 1 / SPREAD, and linear below.
SPREAD = np.float32(300)


class Described(NamedTuple):
    """Queries by candidates (-1 where there are too few), that by TRACK_FEATURES, and queries by CONTEXT."""

    tracks: Ints
    features: Floats
    context: Floats


def describe(index: Index, queries: Queries, neighbours: int, most: int) -> Described:
    prompts = Prompts.of(index, queries)
    tracks = np.full((len(queries), most), -1, np.int32)
    features = np.zeros((len(queries), most, len(TRACK_FEATURES)), np.float32)
    _describe(index, prompts, nearest_playlists(index, prompts, neighbours), Numberings.of(index), tracks, features)
    relative, scaled = features[..., : len(RELATIVE)], features[..., : -len(FACTS)]
    largest = np.abs(relative).max(axis=1) + np.float32(1e-12)
    relative /= largest[:, None]
    np.arcsinh(scaled * SPREAD, out=scaled)
    features[..., -len(FACTS) :] = index.facts[tracks] * (tracks >= 0)[..., None]
    return Described(tracks, features, np.hstack([query_features(index, queries, prompts), np.log(largest + 1e-4)]))


@compiled
def _describe(
    index: Index, prompts: Prompts, nearest: Rows, numberings: Numberings, tracks: Ints, features: Floats
) -> None:
    for query in range(len(tracks)):
        around = neighbourhood(index, prompts, nearest, query, numberings)
        chosen = candidates(index, around, tracks.shape[1])
        track_votes, artist_votes = _tally(around, chosen, votes(index, around))
        near = proximity(index, around, chosen.places, len(chosen.tracks))
        artist_near = np.zeros((len(artist_votes), near.shape[1]), np.float32)
        for place, track in enumerate(chosen.tracks):
            for lane in range(near.shape[1]):
                artist_near[around.artist[track], lane] += near[place, lane]

        words, title_weight = row(prompts.words, query), 0.0
        for word in words:
            title_weight += index.names.idf[word] ** 2
        for place, track in enumerate(chosen.tracks):
            artist, album, out = around.artist[track], around.album[track], features[query, place]
            tracks[query, place] = around.ids[track]
            at = _put(out, 0, track_votes, place)
            at = _put(out, at, artist_votes, artist)
            at = _put(out, at, near, place)
            at = _put(out, at, artist_near, artist)
            out[at], out[at + 1], out[at + 2] = (
                chosen.promise[track],
                chosen.artist_support[artist],
                chosen.album_support[album],
            )
            at = _put(out, at + 3, around.seed_artists.T, artist)
            at = _put(out, at, around.seed_albums.T, album)
            out[at] = title_match(index, words, around.ids[track])
            out[at + 1] = out[at] * title_weight * index.names.scales[around.ids[track]]


@compiled
def _put(out: Floats, at: int, table: Floats, which: int) -> int:
    """Copy a row of `table`, if it has that row, and return the next free place."""
    if which < len(table):
        for lane in range(table.shape[1]):
            out[at + lane] = table[which, lane]
    return at + table.shape[1]


@compiled
def _tally(around: Neighbourhood, chosen: Candidates, table: Floats) -> tuple[Floats, Floats]:
    """The votes summed over the neighbours that hold each candidate, and each artist."""
    tracks, artists = around.tracks, around.artists
    by_track = np.zeros((len(chosen.tracks), table.shape[1]), np.float32)
    by_artist = np.zeros((len(artists.weights), ARTIST_VOTES), np.float32)
    for neighbour in range(len(table)):
        for track in tracks.ids[tracks.starts[neighbour] : tracks.starts[neighbour + 1]]:
            place = chosen.places[track]
            if place >= 0:
                for lane in range(table.shape[1]):
                    by_track[place, lane] += table[neighbour, lane]
        for artist in artists.ids[artists.starts[neighbour] : artists.starts[neighbour + 1]]:
            for lane in range(ARTIST_VOTES):
                by_artist[artist, lane] += table[neighbour, lane]
    return by_track, by_artist

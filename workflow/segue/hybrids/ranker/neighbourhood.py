"""One query's seeds and nearest playlists, on local ids."""

from typing import NamedTuple

import numpy as np

from segue.compiled import compiled
from segue.data.rows import Floats, Ints, Rows
from segue.hybrids.ranker.blocks import Block, Numbering, block, clear, cosines, numbered
from segue.hybrids.ranker.index import Index
from segue.hybrids.ranker.seeds import Prompts, nearness_to_hidden, seed_weights

# So many of the most played tracks of each seed's artist and album, and of each title word, may become candidates.
BY_ARTIST, BY_ALBUM, BY_WORD = 60, 30, 100


class Numberings(NamedTuple):
    tracks: Numbering
    artists: Numbering
    albums: Numbering
    trigrams: Numbering

    @staticmethod
    def of(index: Index) -> "Numberings":
        widths = len(index.counts), index.artist_tracks.height, index.album_tracks.height, len(index.titles.idf)
        return Numberings(*map(Numbering.empty, widths))


class Neighbourhood(NamedTuple):
    """The seeds' tracks, artists and albums have the lowest local ids, and `seed_...` their SEED_WEIGHTS."""

    # For each local track (`named` stops after those that the seeds and title brought in):
    ids: Ints
    artist: Ints
    album: Ints
    named: Floats
    # For each neighbour:
    tracks: Block
    artists: Block
    similarity: Floats
    title_similarity: Floats
    ordinary: Floats

    seed_tracks: Floats
    seed_artists: Floats
    seed_albums: Floats
    album_count: int


@compiled
def row(rows: Rows, index: int) -> Ints:
    return rows.ids[rows.starts[index] : rows.starts[index + 1]]


@compiled
def neighbourhood(index: Index, prompts: Prompts, nearest: Rows, query: int, numberings: Numberings) -> Neighbourhood:
    tracks, artists, albums, trigrams = numberings
    seeds, members = row(prompts.seeds, query), row(nearest, query)
    positions = prompts.positions[prompts.seeds.starts[query] : prompts.seeds.starts[query + 1]]
    nearness = nearness_to_hidden(positions, prompts.lengths[query])
    seed_tracks = seed_weights(numbered(tracks, seeds), nearness, positions, tracks.size[0])
    seed_artists = seed_weights(numbered(artists, index.track_artists[seeds]), nearness, positions, artists.size[0])
    seed_albums = seed_weights(numbered(albums, index.track_albums[seeds]), nearness, positions, albums.size[0])
    title = np.ones(len(numbered(trigrams, row(prompts.trigrams, query))), np.float32)

    _add_best(tracks, index.artist_tracks, artists.ids[: artists.size[0]], BY_ARTIST)
    _add_best(tracks, index.album_tracks, albums.ids[: albums.size[0]], BY_ALBUM)
    named = _named(index, row(prompts.words, query), tracks)
    track_block = block(index.tracks, members, tracks)
    ids = tracks.ids[: tracks.size[0]].copy()
    artist, album = numbered(artists, index.track_artists[ids]), numbered(albums, index.track_albums[ids])
    found = Neighbourhood(
        ids, artist, album, named, track_block, block(index.artists, members, artists),
        nearest.weights[nearest.starts[query] : nearest.starts[query + 1]],
        cosines(block(index.titles, members, trigrams), title), index.ordinary[members],
        seed_tracks, seed_artists, seed_albums, albums.size[0],
    )  # fmt: skip
    for numbering in (tracks, artists, albums, trigrams):
        clear(numbering)
    return found


@compiled
def title_match(index: Index, words: Ints, track: int) -> float:
    """The share of the title's squared idf that the track's name, artist and album hold."""
    shared = total = 1e-9
    for word in words:
        weight = index.names.idf[word] ** 2
        total += weight
        shared += weight * (word in row(index.names.rows, track))
    return (shared - 1e-9) / total


@compiled
def _add_best(tracks: Numbering, group_tracks: Rows, groups: Ints, most: int) -> None:
    for group in groups:
        numbered(tracks, row(group_tracks, group)[:most])


@compiled
def _named(index: Index, words: Ints, tracks: Numbering) -> Floats:
    """Add the tracks that the title names, and give `title_match` for all tracks so far."""
    _add_best(tracks, index.word_tracks, words, BY_WORD)
    matches = np.empty(tracks.size[0], np.float32)
    for track in range(len(matches)):
        matches[track] = title_match(index, words, tracks.ids[track])
    return matches

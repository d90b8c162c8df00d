"""Every statistic of a corpus that the ranker's candidates and features use."""

from typing import NamedTuple

import numpy as np
import polars as pl
from scipy.sparse import hstack

from segue.data.corpus import Corpus, column, numbers
from segue.data.masking import ordinary
from segue.data.rows import Floats, Ints, Rows, plain
from segue.hybrids.ranker.terms import Terms, term_sets, trigrams, words

POPULARITY = (
    "playlists",
    "ordinary_playlists",
    "artist_playlists",
    "artist_ordinary_playlists",
    "artist_entries",
    "artist_tracks",
    "album_entries",
    "album_tracks",
)
HABITS = ("duration", "playlist_length", "place", "alone")
DATES = ("mean_date", "first_date")
FACTS = POPULARITY + HABITS + DATES


class Space(NamedTuple):
    """Rows of terms as tf-idf vectors. `scales` is 1 / norm."""

    rows: Rows
    idf: Floats
    scales: Floats

    @staticmethod
    def of(sets: Rows) -> "Space":
        idf = np.log((np.count_nonzero(sets.lengths) + 1) / (sets.column_counts() + 0.5)).astype(np.float32)
        return Space(sets, idf, (1 / np.sqrt(sets.matrix() @ idf**2 + 1)).astype(np.float32))

    def unit_vectors(self) -> Rows:
        """Without their idf, which a query brings along for both sides."""
        return self.rows.weighted(self.scales.repeat(self.rows.lengths))


class Index(NamedTuple):
    """The playlists in three spaces, and the words of each warm track's name, artist and album.

    `postings` lists the playlists of every term, the three spaces one after another. A track without
    an artist or album has the last id of that kind, which no playlist holds.
    """

    tracks: Space
    artists: Space
    titles: Space
    postings: Rows
    known_trigrams: Ints
    names: Space
    word_tracks: Rows
    known_words: Ints
    track_artists: Ints
    track_albums: Ints
    artist_tracks: Rows
    album_tracks: Rows
    counts: Ints
    artist_shares: Floats
    facts: Floats
    ordinary: Floats

    @staticmethod
    def of(corpus: Corpus, most_followers: int) -> "Index":
        sets, counts, chart = corpus.playlist_tracks, plain(corpus.track_counts, np.int32), corpus.chart
        artists, artist_tracks = _groups(corpus.track_artists, chart)
        albums, album_tracks = _groups(corpus.track_albums, chart)
        artist_sets = sets._replace(ids=artists[sets.ids], width=artist_tracks.height).distinct()
        artist_sets = artist_sets.keep(artist_sets.ids < artist_sets.width - 1)
        titles, known_trigrams = _text_space(trigrams(corpus.titles))
        labels = corpus.describe_tracks(np.arange(len(counts))).select(
            pl.when(pl.Series(counts > 0)).then(
                pl.concat_str("name", "artist", "album", separator=" ", ignore_nulls=True)
            )
        )
        names, known_words = _text_space(words(labels.to_series()))
        word_tracks = names.rows.take(chart).transposed()

        tracks, by_artist = Space.of(sets), Space.of(artist_sets)
        postings = Rows.of_matrix(
            hstack([space.unit_vectors().matrix() for space in (tracks, by_artist, titles)], "csr").T.tocsr()
        )
        modest = ordinary(corpus, most_followers).astype(np.float32)
        artist_entries = artist_tracks.sums(counts[artist_tracks.ids])[artists]
        popularity = [
            counts,
            sets.matrix().T @ modest,
            artist_sets.column_counts()[artists],
            (artist_sets.matrix().T @ modest)[artists],
            artist_entries,
            artist_tracks.lengths[artists],
            album_tracks.sums(counts[album_tracks.ids])[albums],
            album_tracks.lengths[albums],
        ]
        facts = [*map(np.log1p, popularity), *_habits(corpus, artists), *_dates(corpus, modest)]
        return Index(
            tracks=tracks._replace(rows=corpus.sequences),
            artists=by_artist,
            titles=titles,
            postings=postings,
            known_trigrams=known_trigrams,
            names=names,
            word_tracks=word_tracks._replace(ids=plain(chart[word_tracks.ids], np.int32), width=len(counts)),
            known_words=known_words,
            track_artists=artists,
            track_albums=albums,
            artist_tracks=artist_tracks,
            album_tracks=album_tracks,
            counts=counts,
            artist_shares=np.where(artist_entries > 0, counts / (artist_entries + 5), 0).astype(np.float32),
            facts=np.column_stack([fact.astype(np.float32) for fact in facts]),
            ordinary=modest,
        )


def _text_space(terms: Terms) -> tuple[Space, Ints]:
    vocabulary = np.unique(terms[1])
    return Space.of(term_sets(terms, vocabulary)), vocabulary


def _groups(track_groups: Ints, chart: Ints) -> tuple[Ints, Rows]:
    """Each track's group, and each group's tracks in the order of `chart`."""
    none, chart = int(track_groups.max()) + 1, chart[track_groups[chart] >= 0]
    groups = np.where(track_groups < 0, none, track_groups).astype(np.int32)
    return groups, Rows.of_pairs(groups[chart], chart, none + 1, len(groups))


def _habits(corpus: Corpus, artists: Ints) -> list[Floats]:
    """Each track's duration, its playlists' length, its place in them, and how often it is its artist's only one."""
    sequences, counts = corpus.sequences, corpus.track_counts
    lengths = sequences.lengths.astype(np.float32).repeat(sequences.lengths)
    artist_repeats = sequences._replace(ids=artists[sequences.ids], width=int(artists.max()) + 1).repeats()

    def totals(values: Floats) -> Floats:
        return sequences.weighted(values).matrix().T @ np.ones(corpus.size, np.float32)

    return [
        np.log1p(np.clip(numbers(corpus.tracks, "duration_ms") / 10_000, 0, 100)),
        np.log1p(totals(lengths) / np.maximum(counts, 1)),
        totals((sequences.places.astype(np.float32) + 0.5) / lengths - 0.5) / (counts + 1),
        np.log((totals(1 / artist_repeats) + 0.3) / (counts + 0.5)),
    ]


def _dates(corpus: Corpus, modest: Floats) -> list[Floats]:
    """The mean and the earliest edit date of each track's ordinary playlists, as ranks from 0 to 1."""
    sets = corpus.playlist_tracks
    dates = (column(corpus.playlists, "modified_at").rank() / corpus.size).fill_null(0.5).cast(pl.Float32).to_numpy()
    earliest, holders = np.ones(sets.width, np.float32), sets.matrix().T
    np.minimum.at(earliest, sets.ids, np.where(modest > 0, dates, np.float32(1)).repeat(sets.lengths))
    return [(holders @ (modest * dates) + 0.5) / (holders @ modest + 1), earliest]

"""The statistics of one corpus that the search and several signals share."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from scipy.sparse import hstack

from segue.data.corpus import Corpus
from segue.data.masking import ordinary
from segue.data.rows import Floats, Ints, Rows, plain
from segue.data.terms import Vocabulary

# An artist is taken to have so many more entries, so that the one track of an unknown does not get a share of 1.
ARTIST_SHRINKAGE = 5


class Space(NamedTuple):
    """Rows of terms as tf-idf vectors, with a term frequency of 1.

    idf = ln((rows with any term + 1) / (rows with the term + 0.5)), and a row's scale = 1 / sqrt(sum of idf² + 1).
    """

    rows: Rows
    idf: Floats
    scales: Floats

    @staticmethod
    def of(sets: Rows) -> Space:
        idf = np.log((np.count_nonzero(sets.lengths) + 1) / (sets.column_counts() + 0.5)).astype(np.float32)
        return Space(sets, idf, (1 / np.sqrt(sets.matrix() @ idf**2 + 1)).astype(np.float32))

    def unit_vectors(self) -> Rows:
        """Without their idf, which a query brings along for both sides."""
        return self.rows.weighted(self.scales.repeat(self.rows.lengths))

    def query_vectors(self, terms: Rows, frequencies: Floats | float = 1) -> Floats:
        """A value beside each term. Their sum over a row's terms, times its scale, is its cosine with the query."""
        weights = frequencies * self.idf[terms.ids]
        return weights * self.idf[terms.ids] / np.sqrt(terms.sums(weights**2) + 1e-9)[terms.owners]


class Groups(NamedTuple):
    """Artists or albums: each track's group, and each group's warm tracks from the most played down.

    A track without one is in the last group, `none`, which lists no tracks.
    """

    of_track: Ints
    tracks: Rows

    @staticmethod
    def of(track_groups: Ints, corpus: Corpus) -> Groups:
        none, listed = int(track_groups.max()) + 1, corpus.chart[track_groups[corpus.chart] >= 0]
        groups = np.where(track_groups < 0, none, track_groups).astype(np.int32)
        return Groups(groups, Rows.of_pairs(groups[listed], listed, none + 1, len(groups)))

    @property
    def none(self) -> int:
        return self.tracks.height - 1

    def beside(self, tracks: Rows) -> Rows:
        """The same rows with each track's group in its place."""
        return tracks._replace(ids=self.of_track[tracks.ids], width=self.tracks.height)

    def summed(self, tracks: Rows) -> Rows:
        """Each row's distinct groups, with the weights of their tracks added up."""
        groups = self.beside(tracks)
        return groups.keep(groups.ids != self.none).summed()

    def totals(self, values: Floats | Ints) -> Floats:
        """For each track, the sum of a value over the warm tracks of its group."""
        return self.tracks.sums(values[self.tracks.ids])[self.of_track]


@dataclass(frozen=True)
class Index:
    """The playlists in three spaces: by tracks (in their order), by artists and by the trigrams of their titles.

    `postings` lists the playlists of every term, the three spaces one after another. `counts` says how
    many playlists hold each track, and `artist_shares` what share of its artist's entries that is.
    `ordinary` is 0 for a much-followed playlist, and 1 for the others.
    """

    by_tracks: Space
    by_artists: Space
    by_title: Space
    postings: Rows
    trigrams: Vocabulary
    artists: Groups
    albums: Groups
    counts: Ints
    artist_shares: Floats
    ordinary: Floats

    @staticmethod
    def of(corpus: Corpus, most_followers: int) -> Index:
        counts = plain(corpus.track_counts, np.int32)
        artists, albums = Groups.of(corpus.track_artists, corpus), Groups.of(corpus.track_albums, corpus)
        trigrams, title_terms = Vocabulary.of(corpus.titles, "trigrams")
        artist_sets = artists.summed(corpus.playlist_tracks).weighted(())
        spaces = [Space.of(sets) for sets in (corpus.playlist_tracks, artist_sets, title_terms)]
        artist_entries = artists.totals(counts)
        shares = np.where(artist_entries > 0, counts / (artist_entries + ARTIST_SHRINKAGE), 0)
        return Index(
            by_tracks=spaces[0]._replace(rows=corpus.sequences),
            by_artists=spaces[1],
            by_title=spaces[2],
            postings=Rows.of_matrix(hstack([space.unit_vectors().matrix() for space in spaces], "csr").T.tocsr()),
            trigrams=trigrams,
            artists=artists,
            albums=albums,
            counts=counts,
            artist_shares=shares.astype(np.float32),
            ordinary=ordinary(corpus, most_followers).astype(np.float32),
        )

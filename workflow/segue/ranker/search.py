"""The first stage: each query's nearest playlists, and the tracks that they support."""

from dataclasses import dataclass

import numpy as np
from scipy.sparse import hstack

from segue.data.queries import Queries
from segue.data.rows import Floats, Rows
from segue.models.kernel import top_product
from segue.ranker.index import Index
from segue.ranker.seeds import Seeds

# The weights of the cosines by artists and by title, beside 1 for that by tracks.
ARTIST_WEIGHT, TITLE_WEIGHT = 0.5, 0.3
# A much-followed playlist's similarity is multiplied by the first, and its votes by the second.
FOLLOWED_SIMILARITY, FOLLOWED_VOTE = 0.7, 0.5
# The tf-idf norm of a typical playlist, which brings a vote's weight near 1.
TYPICAL_NORM = 50


@dataclass(frozen=True)
class Search:
    """A batch of queries with what the search found. The arrays lie beside `neighbours.ids`.

    similarity = cosine by tracks + 0.5 cosine by artists + 0.3 cosine by title / sqrt(1 + seeds)
    vote_weights = sqrt(50 / norm), since a long playlist says less of any one track
    support of a track = the sum of similarity² · vote weight over the neighbours that hold it, for the best tracks
    """

    index: Index
    queries: Queries
    seeds: Seeds
    trigrams: Rows
    neighbours: Rows
    vote_weights: Floats
    support: Rows

    @staticmethod
    def of(index: Index, queries: Queries, neighbours: int, tracks: int) -> Search:
        seeds, trigrams = Seeds.of(index, queries), index.trigrams.terms(queries.title_letters)
        nearest = top_product(
            _query_vectors(index, seeds, trigrams),
            index.postings,
            neighbours,
            scale=FOLLOWED_SIMILARITY + (1 - FOLLOWED_SIMILARITY) * index.ordinary,
            exclude=queries.own_rows(len(index.ordinary)),
        )
        discount = FOLLOWED_VOTE + (1 - FOLLOWED_VOTE) * index.ordinary[nearest.ids]
        weights = discount * np.sqrt(TYPICAL_NORM * index.by_tracks.scales[nearest.ids])
        votes = nearest.weighted(nearest.weights**2 * weights)
        support = top_product(votes, index.by_tracks.rows, tracks, exclude=queries.seeds)
        return Search(index, queries, seeds, trigrams, nearest, weights, support)

    @property
    def similarity(self) -> Floats:
        return self.neighbours.weights

    def allowed_support(self, most: int) -> Rows:
        """The support of the best tracks among those that the queries allow."""
        if self.queries.allowed is None:
            return self.support
        votes = self.neighbours.weighted(self.similarity**2 * self.vote_weights)
        scale = self.queries.allowed.astype(np.float32)
        return top_product(votes, self.index.by_tracks.rows, most, scale=scale, exclude=self.queries.seeds)

    def relative(self, support: Rows) -> Rows:
        """Support as a share of that of each query's best track."""
        best = self.support.first(1)
        return support.weighted(support.weights / (best.sums(best.weights) + 1e-30).repeat(support.lengths))


def best_of(tracks: Rows, n: int, queries: Queries) -> Rows:
    """The n allowed tracks of each row with the largest sums of weights, best first, without the query's seeds."""
    if queries.allowed is not None:
        tracks = tracks.keep(queries.allowed[tracks.ids])
    each_row = Rows.of(np.ones(tracks.height, np.int64), np.arange(tracks.height), tracks.height)
    return top_product(each_row, tracks, n, exclude=queries.seeds)


def _query_vectors(index: Index, seeds: Seeds, trigrams: Rows) -> Rows:
    tracks, artists = seeds.tracks.rows, seeds.artists.rows
    by_artists = index.by_artists.query_vectors(artists, np.sqrt(seeds.artists.weights["count"]))
    title_weights = TITLE_WEIGHT / np.sqrt(1 + tracks.lengths)
    parts = [
        tracks.weighted(index.by_tracks.query_vectors(tracks)),
        artists.weighted(ARTIST_WEIGHT * by_artists),
        trigrams.weighted(title_weights[trigrams.owners] * index.by_title.query_vectors(trigrams)),
    ]
    return Rows.of_matrix(hstack([part.matrix() for part in parts], "csr"))

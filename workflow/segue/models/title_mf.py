"""TITLE-MF: the commonest tracks under names whose factors are like the query's (section 3.2.2)."""

from dataclasses import dataclass

import numpy as np
import polars as pl
from scipy.sparse import vstack

from segue.data.corpus import Corpus, column
from segue.data.queries import Queries
from segue.data.ranking import Ranking
from segue.data.rows import Rows
from segue.data.vectors import unit
from segue.models.als import row_factors
from segue.models.factors import Factors
from segue.models.kernel import top_product
from segue.models.names import grouped, nearest_names


@dataclass(frozen=True)
class TitleMF:
    """Names are alike by the cosine of their factors, or by the dot product as a share of the largest."""

    names: pl.DataFrame
    name_tracks: Rows
    factors: Factors
    cosine: bool
    neighbours: int
    own_weight: float
    least_ratio: float

    @staticmethod
    def fit(
        corpus: Corpus, factors: int, iterations: int, regularisation: float, rare_share: float, seed: int,
        binary: bool, artists: bool, cosine: bool, neighbours: int, own_weight: float, least_ratio: float,
    ) -> "TitleMF":  # fmt: skip
        titles, lists = corpus.titles, corpus.playlist_tracks.matrix()
        if artists:
            artist_names, artist_tracks = _artists_as_playlists(corpus)
            titles, lists = pl.concat([titles, artist_names]), vstack([lists, artist_tracks.matrix()], "csr")
        names, playlists = grouped(titles)
        counts = Rows.of_matrix(playlists.matrix() @ lists)
        vectors = row_factors(
            counts.weighted(()) if binary else counts, factors, iterations, regularisation, rare_share, seed
        )
        searchable = Factors.of(unit(vectors) if cosine else vectors)
        return TitleMF(names, counts, searchable, cosine, neighbours, own_weight, least_ratio)

    def rank(self, queries: Queries, n: int) -> Ranking:
        own = nearest_names(queries.titles, self.names["name"], self.least_ratio)
        others = self.factors.top(self.factors.mean(own), self.neighbours - 1, exclude=own)
        others = others.keep(others.weights > 0)
        if not self.cosine:
            others = others.weighted(others.weights / others.weights[others.starts[others.owners]])
        names = Rows.of_matrix(others.matrix() + own.matrix() * (1 + self.own_weight))
        return Ranking.of_rows(top_product(names, self.name_tracks, n, exclude=queries.seed_sets), n)


def _artists_as_playlists(corpus: Corpus) -> tuple[pl.Series, Rows]:
    """Each artist that the corpus plays, holding its tracks as often as they are played."""
    names, counts = column(corpus.artists, "name"), corpus.track_counts
    (tracks,) = np.nonzero((counts > 0) & (corpus.track_artists >= 0))
    played, rows = np.unique(corpus.track_artists[tracks], return_inverse=True)
    lists = Rows.of_pairs(rows, tracks, len(played), len(counts))
    return names.gather(played), lists.weighted(counts[lists.ids])

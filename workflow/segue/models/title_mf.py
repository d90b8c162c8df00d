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
from segue.settings import Amount, BaseSettings, Count, Percentage, Positive, ShareBelowOne, Whole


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

    class Settings(BaseSettings):
        factors: Count = 128
        """The dimensions of a name's vector."""
        iterations: Count = 10
        """Rounds of alternating least squares."""
        regularisation: Positive = 0.07
        """The weight of the penalty on the factors' squares."""
        rare_share: ShareBelowOne = 0.2
        """The rarest tracks, up to this share of the ratings, are left out of the fit."""
        seed: Whole = 0
        """Seeds the fit."""
        binary: bool = True
        """False takes counts as ratings."""
        artists: bool = True
        """Whether each artist is an extra playlist under the artist's name."""
        cosine: bool = False
        """False finds similar names by the dot product, which prefers well-known ones."""
        neighbours: Count = 20
        """The names whose tracks are counted, the matched one included."""
        own_weight: Amount = 1.0
        """How many more times the matched name's own counts are added."""
        least_ratio: Percentage = 60.0
        """An unknown name takes the nearest known one whose ratio is above this."""

    @staticmethod
    def fit(corpus: Corpus, settings: Settings) -> TitleMF:
        titles, lists = corpus.titles, corpus.playlist_tracks.matrix()
        if settings.artists:
            artist_names, artist_tracks = _artists_as_playlists(corpus)
            titles, lists = pl.concat([titles, artist_names]), vstack([lists, artist_tracks.matrix()], "csr")
        names, playlists = grouped(titles)
        counts = Rows.of_matrix(playlists.matrix() @ lists)
        ratings = counts.weighted(()) if settings.binary else counts
        vectors = row_factors(
            ratings, settings.factors, settings.iterations, settings.regularisation, settings.rare_share, settings.seed
        )
        searchable = Factors.of(unit(vectors) if settings.cosine else vectors)
        return TitleMF(
            names, counts, searchable, settings.cosine, settings.neighbours, settings.own_weight, settings.least_ratio
        )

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

"""Ranking by track factors, for a playlist that the factorisation never saw (equation 4)."""

from dataclasses import dataclass

from segue.data.queries import Queries
from segue.data.ranking import Ranking
from segue.data.rows import Floats
from segue.models.factors import Factors


@dataclass(frozen=True)
class SeedMean:
    """A query's vector is the IDF-weighted mean of its seeds' vectors."""

    tracks: Factors
    idf: Floats

    def rank(self, queries: Queries, n: int) -> Ranking:
        seeds = queries.seed_sets
        return Ranking.of_rows(self.tracks.top(self.tracks.mean(seeds.weighted(self.idf[seeds.ids])), n, seeds), n)

"""ITEM-CF: the tracks that share the most playlists with each seed (section 3.1.1)."""

from dataclasses import dataclass

import numpy as np

from segue.data.corpus import Corpus
from segue.data.queries import Queries
from segue.data.ranking import Ranking
from segue.data.rows import Floats, Rows
from segue.models.kernel import top_product


@dataclass(frozen=True)
class ItemCF:
    """sim(s, t) = shared playlists / ((n(s) + shrinkage)^e (n(t) + shrinkage)^(1 - e)), e = `seed_exponent`."""

    similar: Rows
    seed_weights: Floats

    @staticmethod
    def fit(corpus: Corpus, neighbours: int, shrinkage: float, seed_exponent: float, scale_idf: bool) -> "ItemCF":
        playlists, counts, idf = corpus.playlist_tracks, corpus.track_counts, corpus.idf
        sizes = np.maximum(counts, 1) + float(shrinkage)
        itself = Rows.of(np.ones(len(counts), np.int64), np.arange(len(counts)), len(counts))
        similar = top_product(
            playlists.transposed(), playlists, neighbours, scale=sizes ** (seed_exponent - 1), exclude=itself
        )
        warm = idf[counts > 0]
        if scale_idf:
            idf = np.maximum(idf - warm.min(), 0) / np.ptp(warm) if np.ptp(warm) else np.ones_like(idf)
        return ItemCF(similar, (idf * sizes**-seed_exponent).astype(np.float32))

    def rank(self, queries: Queries, n: int) -> Ranking:
        seeds = queries.seed_sets
        return Ranking.of_rows(
            top_product(seeds.weighted(self.seed_weights[seeds.ids]), self.similar, n, exclude=seeds), n
        )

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
    """sim(s, t) = shared playlists / ((n(s) + shrinkage)^e (n(t) + shrinkage)^(1 - e)), e = `seed_exponent`.

    Few tracks are ever seeds, so neighbours are found when they are asked for.
    """

    playlist_tracks: Rows
    track_playlists: Rows
    seed_weights: Floats
    track_weights: Floats
    neighbours: int

    @staticmethod
    def fit(corpus: Corpus, neighbours: int, shrinkage: float, seed_exponent: float, scale_idf: bool) -> "ItemCF":
        playlists, counts, idf = corpus.playlist_tracks, corpus.track_counts, corpus.idf
        sizes, warm = np.maximum(counts, 1) + float(shrinkage), idf[counts > 0]
        if scale_idf:
            idf = np.maximum(idf - warm.min(), 0) / np.ptp(warm) if np.ptp(warm) else np.ones_like(idf)
        as_seed, as_neighbour = np.array([idf * sizes**-seed_exponent, sizes ** (seed_exponent - 1)], np.float32)
        return ItemCF(playlists, playlists.transposed(), as_seed, as_neighbour, neighbours)

    def rank(self, queries: Queries, n: int) -> Ranking:
        seeds = queries.seed_sets
        tracks, places = np.unique(seeds.ids, return_inverse=True)
        similar = top_product(
            self.track_playlists.take(tracks),
            self.playlist_tracks,
            self.neighbours,
            scale=self.track_weights,
            exclude=Rows.of(np.ones_like(tracks), tracks, seeds.width),
        )
        votes = Rows.of(seeds.lengths, places, len(tracks), self.seed_weights[seeds.ids])
        return Ranking.of_rows(top_product(votes, similar, n, exclude=seeds), n)

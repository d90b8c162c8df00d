"""S-KNN: the tracks of the playlists most like the query (equation 1)."""

from dataclasses import dataclass

import numpy as np

from segue.data.corpus import Corpus
from segue.data.queries import Queries
from segue.data.ranking import Ranking
from segue.models.kernel import top_product
from segue.models.playlist_index import PlaylistIndex


@dataclass(frozen=True)
class SessionKNN:
    """score(t) = (idf_offset + idf(t)) times the summed binary cosines of the neighbours that hold t."""

    index: PlaylistIndex
    neighbours: int
    recent: int
    idf_offset: float

    @staticmethod
    def fit(corpus: Corpus, neighbours: int, recent: int, idf_offset: float) -> "SessionKNN":
        return SessionKNN(PlaylistIndex.of(corpus), neighbours, recent, idf_offset)

    def rank(self, queries: Queries, n: int) -> Ranking:
        index = self.index
        seeds = index.warm_seeds(queries)
        nearest = top_product(
            seeds.weighted(seeds.lengths[seeds.owners] ** -0.5),
            index.track_playlists,
            self.neighbours,
            scale=np.maximum(index.playlist_tracks.lengths, 1) ** -0.5,
            newest=(index.recency, self.recent),
        )
        return Ranking.of_rows(
            top_product(nearest, index.playlist_tracks, n, scale=self.idf_offset + index.idf, exclude=seeds), n
        )

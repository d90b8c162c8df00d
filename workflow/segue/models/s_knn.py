"""S-KNN: the tracks of the playlists most like the query (equation 1)."""

from dataclasses import dataclass

import numpy as np

from segue.data.corpus import Corpus
from segue.data.queries import Queries
from segue.data.ranking import Ranking
from segue.models.kernel import top_product
from segue.models.playlist_index import PlaylistIndex
from segue.settings import Amount, BaseSettings, Count, Whole


@dataclass(frozen=True)
class SessionKNN:
    """score(t) = (idf_offset + idf(t)) times the summed binary cosines of the neighbours that hold t."""

    index: PlaylistIndex
    neighbours: int
    recent: int
    idf_offset: float

    class Settings(BaseSettings):
        neighbours: Count = 2000
        """The most similar playlists, which vote for their tracks."""
        recent: Whole = 0
        """The paper's m: only so many most recently edited playlists compete; 0 is all."""
        idf_offset: Amount = 1.0
        """Added to a track's idf before that multiplies its votes."""

    @staticmethod
    def fit(corpus: Corpus, settings: Settings) -> SessionKNN:
        return SessionKNN(PlaylistIndex.of(corpus), **dict(settings))

    def rank(self, queries: Queries, n: int) -> Ranking:
        index = self.index
        seeds = index.warm_seeds(queries)
        nearest = top_product(
            seeds.weighted(seeds.lengths[seeds.owners] ** -0.5),
            index.track_playlists,
            self.neighbours,
            scale=np.maximum(index.playlist_tracks.lengths, 1) ** -0.5,
            exclude=queries.own_rows(index.playlist_tracks.height),
            newest=(index.recency, self.recent),
        )
        return Ranking.of_rows(
            top_product(nearest, index.playlist_tracks, n, scale=self.idf_offset + index.idf, exclude=seeds), n
        )

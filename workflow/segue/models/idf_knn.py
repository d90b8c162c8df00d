"""IDF-KNN: neighbours by tf-idf vectors, with tf = 1 / (length + smoothing) (equations 2 and 3)."""

from dataclasses import dataclass

import numpy as np

from segue.data.corpus import Corpus
from segue.data.queries import Queries
from segue.data.ranking import Ranking
from segue.data.rows import Floats, Rows
from segue.models.kernel import NONE, top_product
from segue.models.playlist_index import PlaylistIndex
from segue.settings import Amount, BaseSettings, Count, Whole


@dataclass(frozen=True)
class IdfKNN:
    index: PlaylistIndex
    tf: Floats
    norms: Floats
    neighbours: int
    recent: int
    smoothing: float
    cosine: bool
    tf_idf_votes: bool

    class Settings(BaseSettings):
        neighbours: Count = 1000
        """The most similar playlists, which vote for their tracks."""
        recent: Whole = 0
        """The paper's m: only so many most recently edited playlists compete; 0 is all."""
        smoothing: Amount = 50.0
        """Added to a playlist's length in its term frequency."""
        cosine: bool = False
        """False divides by the sum of the two norms, not their product."""
        tf_idf_votes: bool = True
        """Whether a neighbour votes with its own tf-idf of the track."""

    @staticmethod
    def fit(corpus: Corpus, settings: Settings) -> IdfKNN:
        tf, norms = _tf_and_norms(corpus.playlist_tracks, corpus.idf, settings.smoothing)
        return IdfKNN(PlaylistIndex.of(corpus), tf, norms, **dict(settings))

    def rank(self, queries: Queries, n: int) -> Ranking:
        index = self.index
        seeds = index.warm_seeds(queries)
        tf, norms = _tf_and_norms(seeds, index.idf, self.smoothing)
        scale, divisors = self.tf, (norms, self.norms)
        if self.cosine:
            tf, scale, divisors = tf / norms, self.tf / self.norms, (NONE, NONE)
        nearest = top_product(
            seeds.weighted(tf[seeds.owners] * index.idf[seeds.ids] ** 2),
            index.track_playlists,
            self.neighbours,
            scale=scale,
            divisors=divisors,
            exclude=queries.own_rows(index.playlist_tracks.height),
            newest=(index.recency, self.recent),
        )
        if self.tf_idf_votes:
            nearest = nearest.weighted(nearest.weights * self.tf[nearest.ids])
        tracks = top_product(
            nearest, index.playlist_tracks, n, scale=index.idf if self.tf_idf_votes else NONE, exclude=seeds
        )
        return Ranking.of_rows(tracks, n)


def _tf_and_norms(playlists: Rows, idf: Floats, smoothing: float) -> tuple[Floats, Floats]:
    tf = 1 / (np.maximum(playlists.lengths, 1) + float(smoothing))
    norms = tf * np.sqrt(playlists.matrix() @ idf.astype(np.float64) ** 2)
    return tf.astype(np.float32), np.maximum(norms, 1e-12).astype(np.float32)

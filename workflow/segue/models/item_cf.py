"""ITEM-CF: the tracks that share the most playlists with each seed (section 3.1.1)."""

from dataclasses import dataclass

import numpy as np

from segue.data.corpus import Corpus
from segue.data.queries import Queries
from segue.data.ranking import Ranking
from segue.data.rows import Floats, Rows
from segue.models.kernel import top_product
from segue.settings import Amount, BaseSettings, Count, Share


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

    class Settings(BaseSettings):
        neighbours: Count = 100
        """The most similar tracks that each seed votes for."""
        shrinkage: Amount = 20.0
        """Added to both tracks' counts, which damps the similarity of rare ones."""
        seed_exponent: Share = 0.75
        """The seed's share of the normalisation; 0.5 is the cosine."""
        scale_idf: bool = True
        """Whether the seeds' weights are min-max scaled."""

    @staticmethod
    def fit(corpus: Corpus, settings: Settings) -> ItemCF:
        playlists, counts, idf = corpus.playlist_tracks, corpus.track_counts, corpus.idf
        sizes, warm = np.maximum(counts, 1) + settings.shrinkage, idf[counts > 0]
        if settings.scale_idf:
            idf = np.maximum(idf - warm.min(), 0) / np.ptp(warm) if np.ptp(warm) else np.ones_like(idf)
        exponent = settings.seed_exponent
        as_seed, as_neighbour = np.array([idf * sizes**-exponent, sizes ** (exponent - 1)], np.float32)
        return ItemCF(playlists, playlists.transposed(), as_seed, as_neighbour, settings.neighbours)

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

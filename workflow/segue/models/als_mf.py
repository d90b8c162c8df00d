"""ALS-MF: implicit-feedback matrix factorisation (section 3.1.3)."""

from segue.data.corpus import Corpus
from segue.models.als import row_factors, track_factors
from segue.models.factors import Factors
from segue.models.seed_mean import SeedMean


class AlsMF:
    @staticmethod
    def fit(
        corpus: Corpus, factors: int, iterations: int, regularisation: float, rare_share: float, seed: int
    ) -> SeedMean:
        with_rare = iterations // 2 if rare_share else 0
        playlists = row_factors(
            corpus.playlist_tracks, factors, iterations - with_rare, regularisation, rare_share, seed
        )
        return SeedMean(
            Factors.of(track_factors(corpus.playlist_tracks, playlists, regularisation, with_rare)), corpus.idf
        )

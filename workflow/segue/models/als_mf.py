"""ALS-MF: implicit-feedback matrix factorisation (section 3.1.3)."""

from segue.data.corpus import Corpus
from segue.models.als import fold_in, row_factors
from segue.models.factors import Factors
from segue.models.seed_mean import SeedMean


class AlsMF:
    @staticmethod
    def fit(
        corpus: Corpus, factors: int, iterations: int, regularisation: float, rare_share: float, seed: int
    ) -> SeedMean:
        playlists = row_factors(corpus.playlist_tracks, factors, iterations, regularisation, rare_share, seed)
        return SeedMean(Factors.of(fold_in(corpus.playlist_tracks, playlists, regularisation)), corpus.idf)

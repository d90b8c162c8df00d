"""ALS-MF: implicit-feedback matrix factorisation (section 3.1.3)."""

from segue.data.corpus import Corpus
from segue.models.als import row_factors, track_factors
from segue.models.factors import Factors
from segue.models.seed_mean import SeedMean
from segue.settings import BaseSettings, Count, Positive, ShareBelowOne, Whole


class AlsMF:
    class Settings(BaseSettings):
        factors: Count = 300
        """The dimensions of a track's vector."""
        iterations: Count = 10
        """Rounds of alternating least squares."""
        regularisation: Positive = 0.08
        """The weight of the penalty on the factors' squares."""
        rare_share: ShareBelowOne = 0.2
        """The rarest tracks, up to this share of entries, join for the later half of the iterations."""
        seed: Whole = 0
        """Seeds the fit."""

    @staticmethod
    def fit(corpus: Corpus, settings: Settings) -> SeedMean:
        ratings, regularisation = corpus.playlist_tracks, settings.regularisation
        with_rare = settings.iterations // 2 if settings.rare_share else 0
        without_rare = settings.iterations - with_rare
        playlists = row_factors(
            ratings, settings.factors, without_rare, regularisation, settings.rare_share, settings.seed
        )
        return SeedMean(Factors.of(track_factors(ratings, playlists, regularisation, with_rare)), corpus.idf)

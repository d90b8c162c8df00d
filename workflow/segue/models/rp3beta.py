"""RP3beta: a random walk from each seed through its playlists to their tracks (Paudel et al., 2016)."""

import numpy as np

from segue.data.corpus import Corpus
from segue.models.item_cf import ItemCF
from segue.settings import Amount, BaseSettings, Count


class RP3beta:
    """sim(s, t) = the sum, over the playlists p that hold both, of (n(s) length(p))^-alpha n(t)^-beta."""

    class Settings(BaseSettings):
        neighbours: Count = 1000
        """The most similar tracks that each seed votes for."""
        alpha: Amount = 0.5
        """The exponent of each step's probability."""
        beta: Amount = 0.15
        """The exponent of the count that divides a track's score, which holds popular tracks back."""

    @staticmethod
    def fit(corpus: Corpus, settings: Settings) -> ItemCF:
        playlists = corpus.playlist_tracks
        by_track = playlists.transposed()
        by_track = by_track.weighted((np.maximum(playlists.lengths, 1) ** -settings.alpha)[by_track.ids])
        counts = np.maximum(corpus.track_counts, 1)
        as_seed, as_neighbour = np.array([counts**-settings.alpha, counts**-settings.beta], np.float32)
        return ItemCF(playlists, by_track, as_seed, as_neighbour, settings.neighbours)

"""BPR: matrix factorisation by Bayesian personalised ranking (section 3.1.3)."""

import numpy as np
from implicit.cpu.bpr import BayesianPersonalizedRanking
from tqdm import tqdm

from segue.data.corpus import Corpus
from segue.models.factors import Factors
from segue.models.seed_mean import SeedMean


class BprMF:
    @staticmethod
    def fit(
        corpus: Corpus, factors: int, iterations: int, learning_rate: float, regularisation: float, seed: int
    ) -> SeedMean:
        warm = corpus.track_counts > 0
        # One thread: on more, updates race and no two fits agree.
        model = BayesianPersonalizedRanking(
            factors, learning_rate, regularisation, iterations=iterations, num_threads=1, random_state=seed
        )
        with tqdm(desc="BPR", total=iterations, delay=10, mininterval=10) as progress:
            model.fit(
                corpus.playlist_tracks.matrix()[:, warm], show_progress=False, callback=lambda *_: progress.update()
            )
        vectors = np.zeros((len(warm), factors), np.float32)
        vectors[warm] = model.item_factors[:, :factors]
        return SeedMean(Factors.of(vectors), corpus.idf)

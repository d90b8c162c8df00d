"""The learned ranker, `main`."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from segue.compiled import in_batches, side_by_side
from segue.data.corpus import Corpus
from segue.data.queries import Queries
from segue.data.ranking import Ranking
from segue.data.rows import Floats, Ints, Rows
from segue.models.neural import Neural
from segue.ranker.batch import BATCH, Batch
from segue.ranker.features import Describer, Tables
from segue.ranker.fitting import Learnt, fit_network, learn
from segue.ranker.plan import too_few
from segue.ranker.reasons import Reasons, reasons
from segue.ranker.search import best_of
from segue.ranker.settings import RankerSettings
from segue.ranker.signals.neural import NeuralSignal

# The artist bonus fades for tracks that are less likely than this.
LIKELY = 0.05
# The bonus for a new release is at most so many times its probability.
NEW_GAIN = 3


@dataclass(frozen=True)
class Ranker:
    """A track scores its probability of being hidden. An artist's best also gets `artist_bonus` times the artist's.

    A new release gets up to `new_release_bonus` times the best candidate's probability more, since a track that is
    never shown is never played.

    Without weights, a track scores the sum of the signals' offers, which is a fixed blend.
    """

    describer: Describer
    learnt: Learnt
    artist_bonus: float
    new_release_bonus: float

    Settings = RankerSettings

    @staticmethod
    def fit(corpus: Corpus, settings: RankerSettings, tables: Tables | None = None) -> Ranker:
        fitted = side_by_side(lambda number: fit_network(corpus, settings, number), range(settings.network_count))
        networks = [network for network in fitted if network]
        return Ranker.of(corpus, settings, learn(corpus, settings, networks, tables or {}), networks, tables or {})

    @staticmethod
    def of(corpus: Corpus, settings: RankerSettings, learnt: Learnt, networks: list[Neural], tables: Tables) -> Ranker:
        """Weights from this corpus or from one like it, over this corpus's index."""
        # A corpus too small to have networks has no use for weights that expect them.
        if learnt.weights and settings.network_count and not networks:
            learnt = Learnt(None, 0, too_few(corpus, settings))
        describer = Describer.of(corpus, settings, networks, tables)
        return Ranker(describer, learnt, settings.artist_bonus, settings.new_release_bonus)

    @property
    def networks(self) -> list[Neural]:
        signal = self.describer.signals.get("neural")
        return signal.networks if isinstance(signal, NeuralSignal) else []

    def refreshed(self, old_corpus: Corpus, corpus: Corpus, settings: RankerSettings, tables: Tables) -> Ranker:
        """The same weights over another corpus's index. The networks' vectors follow their tracks' ids.

        A fixed blend has nothing to keep, and is trained once the corpus is large enough.
        """
        if self.learnt.weights is None:
            return Ranker.fit(corpus, settings, tables)
        networks = side_by_side(lambda network: network.refreshed(old_corpus, corpus), self.networks)
        return Ranker.of(corpus, settings, self.learnt, networks, tables)

    def reasons(self, queries: Queries, tracks: Rows) -> Reasons:
        """Why each query gets its row of `tracks`."""
        return reasons(self.describer.index, self.networks, queries, tracks)

    def rank(self, queries: Queries, n: int) -> Ranking:
        return _by_batch(queries, n, lambda batch: best_of(self._scored(batch), n, batch))

    def candidates(self, queries: Queries) -> Ranking:
        """The tracks that the scorer gets to see."""
        return _by_batch(queries, self.describer.candidates, lambda batch: self.describer.search(batch)[-1])

    def _scored(self, queries: Queries) -> Rows:
        search, offers, candidates = self.describer.search(queries)
        if self.learnt.weights is None:
            return candidates
        batch = Batch.around(search, offers, candidates)
        track, artist = self.learnt.weights.probabilities(self.describer.features(batch), candidates)
        leads_artist = track == _best(track, batch.artist_places)
        bonuses = self.artist_bonus * leads_artist * artist * np.minimum(1, track / LIKELY)
        is_new = self.describer.index.counts[candidates.ids] == 0
        bonuses += is_new * np.minimum(NEW_GAIN * track, self.new_release_bonus * _best(track, candidates.owners))
        return candidates.weighted(track + bonuses)


def _best(scores: Floats, groups: Ints) -> Floats:
    """Beside each score, the highest of its group."""
    best = np.zeros(groups.max(initial=0) + 1, scores.dtype)
    np.maximum.at(best, groups, scores)
    return best[groups]


def _by_batch(queries: Queries, n: int, tracks_of: Callable[[Queries], Rows]) -> Ranking:
    def work(start: int, stop: int) -> Ranking:
        return Ranking.of_rows(tracks_of(queries.take(np.arange(start, stop))), n)

    return Ranking.concat(in_batches(work, len(queries), BATCH, "ranking")) if len(queries) else Ranking.empty(n)

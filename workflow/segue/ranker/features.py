"""From queries to their candidates and features: the same steps for training, a challenge and a single playlist."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import polars as pl

from segue.data.corpus import Corpus
from segue.data.queries import Queries
from segue.data.rows import Rows
from segue.models.neural import Neural
from segue.ranker.batch import Batch, Features
from segue.ranker.index import Index
from segue.ranker.search import Search, best_of
from segue.ranker.settings import RankerSettings
from segue.ranker.signal import Material, Signal
from segue.ranker.signals import SIGNALS
from segue.ranker.signals.new_releases import NEW_SHARE

Tables = Mapping[str, pl.DataFrame]
Offers = dict[type, Rows]


@dataclass(frozen=True)
class Describer:
    """All that the ranker knows of one corpus: its index, and each signal fitted to it."""

    index: Index
    signals: dict[str, Signal]
    neighbours: int
    candidates: int

    @staticmethod
    def of(corpus: Corpus, settings: RankerSettings, networks: Sequence[Neural], tables: Tables) -> Describer:
        material = Material(corpus, Index.of(corpus, settings.follower_limit), list(networks), tables)
        # The fixed blend of a small corpus goes without a network.
        names = [name for name in settings.signals if name != "neural" or networks]
        names += [name for name in settings.outside_data if name in tables]
        signals = {name: SIGNALS[name].fit(material) for name in names}
        # New releases come on top of the other candidates, and displace none.
        candidates = round(settings.candidates / (1 - NEW_SHARE * corpus.new_tracks.any()))
        return Describer(material.index, signals, settings.neighbours, candidates)

    def search(self, queries: Queries) -> tuple[Search, Offers, Rows]:
        """The search, each signal's offer, and the candidates: the tracks with the largest sums of offers."""
        search = Search.of(self.index, queries, self.neighbours, self.candidates)
        offers = {type(signal): signal.offer(search, self.candidates) for signal in self.signals.values()}
        made = {kind: offer for kind, offer in offers.items() if offer is not None}
        offered = Rows.joined(list(made.values()) or [search.support])
        return search, made, best_of(offered, self.candidates, queries)

    def features(self, batch: Batch) -> Features:
        """Every signal's features, each named SIGNAL.FEATURE."""
        whole = Features({}, {})
        for name, signal in self.signals.items():
            whole |= signal.describe(batch).prefixed(f"{name}.")
        return whole

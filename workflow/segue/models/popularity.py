"""The tracks that most playlists hold."""

from dataclasses import dataclass

import numpy as np

from segue.data.corpus import Corpus
from segue.data.queries import Queries
from segue.data.ranking import Ranking
from segue.data.rows import Rows
from segue.models.kernel import top_product


@dataclass(frozen=True)
class Popularity:
    chart: Rows

    @staticmethod
    def fit(corpus: Corpus) -> Popularity:
        tracks, counts = corpus.chart, corpus.track_counts
        return Popularity(Rows.of([len(tracks)], tracks, len(counts), counts[tracks]))

    def rank(self, queries: Queries, n: int) -> Ranking:
        enough = min(len(self.chart.ids), n + int(queries.seed_sets.lengths.max(initial=0)))
        top = self.chart._replace(starts=np.array([0, enough]))
        everyone = Rows.of(np.ones(len(queries), np.int64), np.zeros(len(queries)), 1)
        return Ranking.of_rows(top_product(everyone, top, n, exclude=queries.seed_sets), n)

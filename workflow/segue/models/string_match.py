"""STRING-MATCH: the commonest tracks in playlists of the query's name (section 3.2.1)."""

from dataclasses import dataclass

import numpy as np
import polars as pl

from segue.data.corpus import Corpus
from segue.data.queries import Queries
from segue.data.ranking import Ranking
from segue.data.rows import Ints, Rows
from segue.models.kernel import top_product
from segue.models.names import grouped, nearest_names
from segue.settings import BaseSettings, Percentage


@dataclass(frozen=True)
class StringMatch:
    """`name_tracks` numbers tracks by their place in `chart`, so that ties go to the more popular."""

    names: pl.DataFrame
    name_tracks: Rows
    chart: Ints
    places: Ints
    least_ratio: float

    class Settings(BaseSettings):
        least_ratio: Percentage = 0.0
        """An unknown name takes the nearest known one whose ratio is above this."""

    @staticmethod
    def fit(corpus: Corpus, settings: Settings) -> StringMatch:
        names, playlists = grouped(corpus.titles)
        chart = np.concatenate([corpus.chart, np.flatnonzero(corpus.track_counts == 0)], dtype=np.int32)
        places = np.argsort(chart).astype(np.int32)
        counts = Rows.of_matrix(playlists.matrix() @ corpus.playlist_tracks.matrix())
        return StringMatch(names, counts._replace(ids=places[counts.ids]), chart, places, settings.least_ratio)

    def rank(self, queries: Queries, n: int) -> Ranking:
        names, seeds = nearest_names(queries.titles, self.names["name"], self.least_ratio), queries.seed_sets
        found = top_product(names, self.name_tracks, n, exclude=seeds._replace(ids=self.places[seeds.ids]))
        return Ranking.of_rows(found._replace(ids=self.chart[found.ids]), n)

"""When a track's ordinary playlists were last edited. A date is its rank among the playlists', from 0 to 1.

mean_date    their mean, with one more playlist of the middle date
first_date   the earliest, or 1 if it has none
"""

import numpy as np
import polars as pl

from segue.data.corpus import column
from segue.ranker.batch import Columns
from segue.ranker.facts import TrackFacts
from segue.ranker.signal import Material

MIDDLE = 0.5


class Dates(TrackFacts):
    @staticmethod
    def facts(material: Material) -> Columns:
        corpus, ordinary = material.corpus, material.index.ordinary
        sets, edited = corpus.playlist_tracks, column(corpus.playlists, "modified_at")
        dates = (edited.rank() / max(edited.count(), 1)).fill_null(MIDDLE).cast(pl.Float32).to_numpy()
        earliest, holders = np.ones(sets.width, np.float32), sets.matrix().T
        if edited.count():
            np.minimum.at(earliest, sets.ids, np.where(ordinary > 0, dates, np.float32(1)).repeat(sets.lengths))
        return {"mean_date": (holders @ (ordinary * dates) + MIDDLE) / (holders @ ordinary + 1), "first_date": earliest}

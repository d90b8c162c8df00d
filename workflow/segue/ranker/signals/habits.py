"""How playlists treat a track. n is the number of playlists that hold it.

playlist_length   ln(1 + the mean length of its playlists)
place             the sum of its places in them, from -0.5 to 0.5, over n + 1
alone             ln((the sum of 1 / its artist's entries in each of them + 0.3) / (n + 0.5))
"""

import numpy as np

from segue.data.rows import Floats
from segue.ranker.batch import Columns
from segue.ranker.facts import TrackFacts
from segue.ranker.signal import Material

# A track is taken to be in half a playlist more, in which its artist has the usual number of entries.
PRIOR_PLAYLISTS, USUAL_SHARE_OF_ARTIST = 0.5, 0.6


class Habits(TrackFacts):
    @staticmethod
    def facts(material: Material) -> Columns:
        corpus = material.corpus
        sequences, counts = corpus.sequences, corpus.track_counts
        lengths = sequences.lengths.astype(np.float32).repeat(sequences.lengths)
        artist_entries = material.index.artists.beside(sequences).repeats()

        def totals(values: Floats) -> Floats:
            return sequences.weighted(values).matrix().T @ np.ones(corpus.size, np.float32)

        alone = totals(1 / artist_entries) + PRIOR_PLAYLISTS * USUAL_SHARE_OF_ARTIST
        return {
            "playlist_length": np.log1p(totals(lengths) / np.maximum(counts, 1)),
            "place": totals((sequences.places.astype(np.float32) + 0.5) / lengths - 0.5) / (counts + 1),
            "alone": np.log(alone / (counts + PRIOR_PLAYLISTS)),
        }

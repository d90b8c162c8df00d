"""Votes by the tracks that a neighbour shares with the query.

    cosine    a tally of the tf-idf cosine
    squared   a tally of its square, also for the artist
    rare      a tally of the sum of (n(seed) + 3)^-0.75 over the shared seeds, also for the artist

`rare` undoes the vote weight, which makes it item-to-item collaborative filtering.
"""

from segue.ranker.batch import Batch, Features
from segue.ranker.signal import Signal

SHRINKAGE, EXPONENT = 3, 0.75


class Tracks(Signal):
    def describe(self, batch: Batch) -> Features:
        cosines = batch.track_cosines()
        rarity = (batch.index.counts[batch.seeds.tracks.rows.ids] + SHRINKAGE) ** -EXPONENT
        rare = batch.seed_matches.by_neighbour(rarity) / batch.vote_weights
        return batch.tally({"cosine": cosines, "squared": cosines**2, "rare": rare}, for_artist=("squared", "rare"))

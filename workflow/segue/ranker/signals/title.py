"""Votes by the cosine c between the trigrams of a neighbour's title and of the query's.

squared       a tally of c²
sixth_power   a tally of c⁶, which only nearly equal titles cast, also for the artist
"""

from segue.ranker.batch import Batch, Features
from segue.ranker.loops import matches
from segue.ranker.signal import Signal


class Title(Signal):
    def describe(self, batch: Batch) -> Features:
        space = batch.index.by_title
        shared = matches(batch.neighbours, space.rows, batch.trigrams)
        squared = (shared.by_neighbour(space.query_vectors(batch.trigrams)) * space.scales[batch.neighbours.ids]) ** 2
        return batch.tally({"squared": squared, "sixth_power": squared * squared**2}, for_artist=("sixth_power",))

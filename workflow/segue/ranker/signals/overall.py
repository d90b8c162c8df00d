"""Votes by the neighbours' overall similarity s, which the search ranks them by.

squared, fourth_power   a tally of s² and of s⁴
ordinary                a tally of s² over the neighbours that are not much-followed, also for the artist
artist_support          the share of the best tracks' support that goes to the candidate's artist
offers                  the sum of all signals' offers for the candidate
"""

import numpy as np

from segue.data.rows import Floats, Rows
from segue.ranker.batch import Batch, Features, log_amount
from segue.ranker.loops import expanded, looked_up, places_in
from segue.ranker.search import Search
from segue.ranker.signal import Signal

# An artist's support passes to so many of their most played tracks, each by its share, at this weight.
TRACKS_PER_ARTIST, ARTIST_OFFER = 15, 0.5


class Overall(Signal):
    def offer(self, search: Search, most: int) -> Rows:
        """The best supported tracks, and those of the best supported artists."""
        index, support = search.index, search.relative(search.allowed_support(most))
        artists = index.artists.summed(search.relative(search.support))
        by_artist = expanded(artists, index.artists.tracks, TRACKS_PER_ARTIST)
        weights = ARTIST_OFFER * by_artist.weights * index.artist_shares[by_artist.ids]
        return Rows.joined([support, by_artist.weighted(weights)])

    def describe(self, batch: Batch) -> Features:
        squared = batch.similarity**2
        votes = {
            "squared": squared,
            "fourth_power": squared**2,
            "ordinary": squared * batch.index.ordinary[batch.neighbours.ids],
        }
        sums = {"artist_support": _artist_support(batch), "offers": log_amount(batch.candidates.weights)}
        return batch.tally(votes, for_artist=("ordinary",)) | Features(sums, {})


def _artist_support(batch: Batch) -> Floats:
    artists = batch.index.artists
    supported = artists.beside(batch.support)
    sums = np.bincount(places_in(supported, supported), supported.weights * (supported.ids != artists.none))
    own = looked_up(sums, places_in(supported, artists.beside(batch.candidates)))
    return batch.log_share(own, supported.sums(supported.weights))

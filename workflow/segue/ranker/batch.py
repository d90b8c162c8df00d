"""The second stage's input: a batch's candidates, and the sums over neighbours that most signals are made of."""

from dataclasses import dataclass

import numpy as np

from segue.data.rows import Floats, Ints, Rows
from segue.ranker.index import Groups
from segue.ranker.loops import Matches, looked_up, matches, places_in
from segue.ranker.search import Search
from segue.ranker.seeds import SeedSet

# Queries that are described together. Their features are too large to keep for more.
BATCH = 48
# A share is on a log scale down to about here, and flat below.
LEAST_SHARE = 3e-4
# And so is a query's total, or any other amount.
LEAST_AMOUNT = 3e-3

Columns = dict[str, Floats]


@dataclass(frozen=True)
class Features:
    """Values by name. Those of `candidates` lie beside `batch.candidates.ids`; `queries` has one for each query."""

    candidates: Columns
    queries: Columns

    def __or__(self, other: Features) -> Features:
        return Features(self.candidates | other.candidates, self.queries | other.queries)

    def prefixed(self, prefix: str) -> Features:
        return Features(*({prefix + name: each[name] for name in each} for each in (self.candidates, self.queries)))


@dataclass(frozen=True)
class Batch(Search):
    """`candidates` has each query's tracks, weighted by the sum of the signals' `offers`.

    The matches say where the neighbours hold the seeds, the candidates and the candidates' artists. Candidates of
    one artist share the sums at their `artist_places`.

    A candidate's features never depend on which other candidates there are, so training describes only a sample.
    """

    offers: dict[type, Rows]
    candidates: Rows
    seed_matches: Matches
    candidate_matches: Matches
    artist_matches: Matches
    artist_places: Ints

    @staticmethod
    def around(search: Search, offers: dict[type, Rows], candidates: Rows) -> Batch:
        index, neighbours = search.index, search.neighbours
        artists = index.artists.beside(candidates)
        return Batch(
            **vars(search),
            offers=offers,
            candidates=candidates,
            seed_matches=matches(neighbours, index.by_tracks.rows, search.seeds.tracks.rows),
            candidate_matches=matches(neighbours, index.by_tracks.rows, candidates),
            artist_matches=matches(neighbours, index.by_artists.rows, artists),
            artist_places=places_in(artists, artists),
        )

    def track_cosines(self, frequencies: Floats | float = 1) -> Floats:
        """Each neighbour's cosine with its query's seed tracks, which have these term frequencies."""
        space = self.index.by_tracks
        values = space.query_vectors(self.seeds.tracks.rows, frequencies)
        return self.seed_matches.by_neighbour(values) * space.scales[self.neighbours.ids]

    def tally(self, votes: Columns, for_artist: tuple[str, ...] = ()) -> Features:
        """For each kind of vote, the share of it that the neighbours with the candidate cast, and its total.

        Each neighbour's vote is multiplied by its vote weight. The kinds `for_artist` are also tallied
        over the neighbours with the candidate's artist, as NAME_for_artist.
        """
        votes = {name: values * self.vote_weights for name, values in votes.items()}
        totals = {name: self.neighbours.sums(values) for name, values in votes.items()}
        sums = self.candidate_matches.by_wanted(votes)
        shares = {name: self.log_share(sums[name], totals[name]) for name in votes}
        if for_artist:
            sums = self.artist_matches.by_wanted({name: votes[name] for name in for_artist})
            for name in for_artist:
                shares[f"{name}_for_artist"] = self.log_share(sums[name][self.artist_places], totals[name])
        return Features(shares, {name: log_amount(total) for name, total in totals.items()})

    def seed_weights(self, seeds: SeedSet, groups: Groups) -> Features:
        """The weights of the seeds that share the candidate's artist or album, as log amounts."""
        places = places_in(seeds.rows, groups.beside(self.candidates))
        return Features({name: looked_up(log_amount(values), places) for name, values in seeds.weights.items()}, {})

    def log_share(self, values: Floats, totals: Floats) -> Floats:
        """ln(1 + value / total / LEAST_SHARE), from a value for each candidate and a total for each query."""
        scales = (1 / (LEAST_SHARE * (totals + 1e-30))).astype(np.float32)
        return np.log(1 + values * scales.repeat(self.candidates.lengths))


def log_amount(values: Floats) -> Floats:
    """ln(1 + value / LEAST_AMOUNT)."""
    return np.log(1 + values.astype(np.float32) / np.float32(LEAST_AMOUNT))

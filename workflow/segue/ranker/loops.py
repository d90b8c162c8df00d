"""The compiled loops that signals share. Each walks a batch of queries, one row of `Rows` a query."""

from typing import NamedTuple

import numpy as np

from segue.compiled import NUMBERS_PER_CACHE_LINE, compiled, prefetch
from segue.data.rows import Floats, Ints, Rows, plain

NO_GROUPS = np.empty(0, np.int32)
# So many neighbours ahead, a playlist's first cache lines are fetched from memory.
AHEAD, LINES_AHEAD = 4, 6


class Matches(NamedTuple):
    """Where the neighbours hold the ids that their queries look for.

    `rows` has a row for each neighbour of each query, which lists places in the wanted ids of the
    whole batch. `positions` lies beside them, and says where in the neighbour each stands.
    """

    rows: Rows
    positions: Ints

    def by_neighbour(self, values: Floats) -> Floats:
        """For each neighbour, the sum of the values of the wanted ids that it holds."""
        return _gather(self.rows, plain(values, np.float32))

    def by_wanted(self, votes: dict[str, Floats]) -> dict[str, Floats]:
        """For each wanted id and each kind of vote, the sum over the neighbours that hold it."""
        sums = _scatter(self.rows, plain(np.transpose(list(votes.values())), np.float32))
        return dict(zip(votes, sums.T, strict=True))


class Lookup(NamedTuple):
    """The places of one query's ids. `marks` has a bit for each id, and so fits in the cache, as `places` may not."""

    marks: Ints
    places: Ints

    @staticmethod
    def below(width: int) -> Lookup:
        return Lookup(np.zeros(width // 8 + 1, np.uint8), np.empty(width, np.int32))


def matches(neighbours: Rows, playlists: Rows, wanted: Rows, groups: Ints = NO_GROUPS) -> Matches:
    """Search each query's neighbours for its row of `wanted`; an id that is wanted twice matches its last place.

    With `groups`, such as each track's artist, a playlist's entry stands for its group.
    """
    entries = int(np.sum(playlists.starts[neighbours.ids + 1] - playlists.starts[neighbours.ids]))
    starts, found = np.zeros(len(neighbours.ids) + 1, np.int64), np.empty((2, entries + 1), np.int32)
    _match(neighbours, playlists, wanted, groups, Lookup.below(wanted.width), starts, found[0], found[1])
    places, positions = found[:, : starts[-1]]
    return Matches(Rows(starts, places, np.empty(0, np.float32), len(wanted.ids)), positions)


def places_in(known: Rows, asked: Rows) -> Ints:
    """For each id of `asked`, its last place in `known.ids` within the same query's row, or -1."""
    return _places(known, asked, Lookup.below(known.width))


def looked_up(values: Floats | Ints, places: Ints) -> Floats:
    """The values at these places, and 0 at the place -1."""
    return np.append(values, 0).astype(np.float32)[places]


@compiled
def expanded(groups: Rows, members: Rows, most: int) -> Rows:
    """Each group replaced by its first `most` members, which take the group's weight."""
    sizes = np.minimum(members.starts[groups.ids + 1] - members.starts[groups.ids], most)
    ends = np.zeros(len(sizes) + 1, np.int64)
    ends[1:] = np.cumsum(sizes)
    ids, weights = np.empty(ends[-1], np.int32), np.empty(ends[-1], np.float32)
    for place, group in enumerate(groups.ids):
        for member in range(sizes[place]):
            ids[ends[place] + member] = members.ids[members.starts[group] + member]
            weights[ends[place] + member] = groups.weights[place]
    return Rows(ends[groups.starts], ids, weights, members.width)


@compiled
def row(rows: Rows, index: int) -> Ints:
    return rows.ids[rows.starts[index] : rows.starts[index + 1]]


@compiled
def fetch_ahead(neighbours: Rows, playlists: Rows, neighbour: int) -> None:
    """Playlists are short and scattered, so waiting for each would cost more than reading it."""
    last = len(neighbours.ids) - 1
    prefetch(playlists.starts, neighbours.ids[min(neighbour + 2 * AHEAD, last)])
    start = playlists.starts[neighbours.ids[min(neighbour + AHEAD, last)]]
    for line in range(LINES_AHEAD):
        prefetch(playlists.ids, start + line * NUMBERS_PER_CACHE_LINE)


@compiled
def _enter(lookup: Lookup, rows: Rows, query: int) -> None:
    for place in range(rows.starts[query], rows.starts[query + 1]):
        item = rows.ids[place]
        lookup.marks[item >> 3] |= 1 << (item & 7)
        lookup.places[item] = place


@compiled
def _is_marked(marks: Ints, item: np.uint32) -> np.uint64:
    return np.uint64(marks[item >> np.uint32(3)] >> (item & np.uint32(7)) & 1)


@compiled
def _match(
    neighbours: Rows, playlists: Rows, wanted: Rows, groups: Ints, lookup: Lookup,
    starts: Ints, places: Ints, positions: Ints,
) -> None:  # fmt: skip
    # Unsigned indexes spare numba its check for negative ones.
    count, marks = np.uint64(0), lookup.marks
    for query in range(len(neighbours.starts) - 1):
        _enter(lookup, wanted, query)
        earlier = count
        for neighbour in range(neighbours.starts[query], neighbours.starts[query + 1]):
            if wanted.starts[query + 1] > wanted.starts[query]:
                fetch_ahead(neighbours, playlists, neighbour)
                playlist = neighbours.ids[neighbour]
                first = playlists.starts[playlist]
                for entry in range(np.uint64(first), np.uint64(playlists.starts[playlist + 1])):
                    item = np.uint32(playlists.ids[entry])
                    item = np.uint32(groups[item]) if len(groups) else item
                    # Written always and kept if found, since a branch here is too hard to predict.
                    places[count], positions[count] = item, np.int64(entry) - first
                    count += _is_marked(marks, item)
            starts[neighbour + 1] = count
        for found in range(earlier, count):
            places[found] = lookup.places[np.uint32(places[found])]
        marks[row(wanted, query) >> 3] = 0


@compiled
def _places(known: Rows, asked: Rows, lookup: Lookup) -> Ints:
    places = np.empty(len(asked.ids), np.int32)
    for query in range(len(known.starts) - 1):
        _enter(lookup, known, query)
        for place in range(asked.starts[query], asked.starts[query + 1]):
            item = np.uint32(asked.ids[place])
            places[place] = lookup.places[item] if _is_marked(lookup.marks, item) else -1
        lookup.marks[row(known, query) >> 3] = 0
    return places


@compiled
def _gather(rows: Rows, values: Floats) -> Floats:
    sums = np.zeros(len(rows.starts) - 1, np.float32)
    for index in range(len(sums)):
        for entry in range(rows.starts[index], rows.starts[index + 1]):
            sums[index] += values[rows.ids[entry]]
    return sums


@compiled
def _scatter(rows: Rows, votes: Floats) -> Floats:
    kinds = np.uint64(votes.shape[1])
    sums = np.zeros((rows.width, votes.shape[1]), np.float32)
    for index in range(np.uint64(len(votes))):
        for entry in range(np.uint64(rows.starts[index]), np.uint64(rows.starts[index + np.uint64(1)])):
            place = np.uint32(rows.ids[entry])
            for kind in range(kinds):
                sums[place, kind] += votes[index, kind]
    return sums

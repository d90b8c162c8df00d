"""What a list may hold. A list that the rules shorten is filled from deeper in the ranking, then by popularity."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import cached_property
from numbers import Integral
from typing import Any, NamedTuple

import numpy as np

from segue.compiled import compiled
from segue.data.corpus import Corpus
from segue.data.queries import Queries
from segue.data.ranking import DEPTH, Ranking
from segue.data.rows import Flags, Floats, Ints, Rows, plain
from segue.errors import InputError
from segue.hybrids.fill import score_below

# A ranking that runs out is asked for once more, so many times deeper: enough for 50 tracks if 1% is allowed.
DEEPER = 16
# Those rankings hold so many tracks at a time, which take 16 MB for each part of a hybrid.
DEEP_TRACKS = 2_000_000

Rank = Callable[[Queries, int], Ranking]


class Lists(NamedTuple):
    """The first `ranked` tracks of each list are the method's own. The others only fill it."""

    ranking: Ranking
    ranked: Ints


@dataclass(frozen=True)
class Rules:
    """`allowed` has a flag for each track of the corpus, or is None if all are."""

    corpus: Corpus
    allowed: Flags | None = None
    max_per_artist: int | None = None
    other_versions: bool = False
    literal_titles: bool = False

    @staticmethod
    def of(
        corpus: Corpus, exclude: Ints | None, only: Ints | None, max_per_artist: Any = None, **switches: Any
    ) -> Rules:
        """From the corpus's track numbers. A track that is in both lists is excluded."""
        for name, switch in switches.items():
            if not isinstance(switch, bool | np.bool_):
                raise InputError(f"{name} must be true or false, not {switch!r}")
        allowed = None
        if exclude is not None or only is not None:
            allowed = np.full(len(corpus.track_counts), only is None)
            for tracks, flag in ((only, True), (exclude, False)):
                allowed[[] if tracks is None else tracks] = flag
            if not allowed.any():
                raise InputError("exclude and only leave no track that the corpus holds, so nothing can be recommended")
        if max_per_artist is not None:
            max_per_artist = checked_count("max_per_artist", max_per_artist)
            if not corpus.artist_count:
                raise InputError("max_per_artist needs the tracks' artists, and the playlists or tracks= name none")
        return Rules(corpus, allowed, max_per_artist, **{name: bool(on) for name, on in switches.items()})

    def lists(self, rank: Rank, queries: Queries, n: int) -> Lists:
        """For each query, the first n tracks of `rank` that keep the rules."""
        queries, depth = replace(queries, allowed=self.allowed), max(n, DEPTH)
        first = rank(queries, depth)
        lists = self._chosen(first, queries, n)
        (cut_short,) = np.nonzero((lists.ranked < n) & (first.tracks[:, -1] >= 0))
        deeper = min(DEEPER * depth, queries.seeds.width)
        step = max(1, DEEP_TRACKS // deeper)
        for start in range(0, len(cut_short) if deeper > depth else 0, step):
            rows = cut_short[start : start + step]
            again = queries.take(rows)
            # A hybrid orders its tracks otherwise at another depth, so what it first said stays in front.
            both = first.take(rows), rank(again, deeper)
            joined = Ranking(np.hstack([each.tracks for each in both]), np.hstack([each.scores for each in both]))
            longer, lists.ranked[rows] = self._chosen(joined, again, n)
            lists.ranking.tracks[rows], lists.ranking.scores[rows] = longer.tracks, longer.scores
        return lists

    def _chosen(self, ranking: Ranking, queries: Queries, n: int) -> Lists:
        corpus, shape = self.corpus, (len(queries), n)
        chosen = Ranking(np.full(shape, -1, np.int32), np.zeros(shape, np.float32))
        ranked = np.zeros(len(queries), np.int32)
        _choose(
            plain(ranking.tracks, np.int32),
            plain(ranking.scores, np.float32),
            queries.seeds,
            np.empty(0, np.bool_) if self.allowed is None else self.allowed,
            np.empty(0, np.int32) if self.other_versions else plain(corpus.track_songs, np.int32),
            plain(corpus.track_artists, np.int32),
            min(self.max_per_artist or n, n),
            self._fillers,
            plain(corpus.track_counts, np.int32),
            np.zeros(queries.seeds.width, np.int32),
            np.zeros(corpus.artist_count + 1, np.int32),
            chosen.tracks,
            chosen.scores,
            ranked,
        )
        return Lists(chosen, ranked)

    @cached_property
    def _fillers(self) -> Ints:
        """The allowed tracks from the most popular down, and then the new ones."""
        tracks = np.concatenate([self.corpus.chart, np.flatnonzero(self.corpus.new_tracks)], dtype=np.int32)
        return tracks if self.allowed is None else tracks[self.allowed[tracks]]


def checked_count(name: str, count: Any) -> int:
    if not isinstance(count, Integral) or isinstance(count, bool) or int(count) < 1:
        raise InputError(f"{name} must be a whole number of at least 1, not {count!r}")
    return int(count)


@compiled
def _choose(
    offered: Ints, offered_scores: Floats, seeds: Rows, allowed: Flags, songs: Ints, artists: Ints, cap: int,
    fillers: Ints, counts: Ints, taken_by: Ints, per_artist: Ints, tracks: Ints, scores: Floats, ranked: Ints,
) -> None:  # fmt: skip
    """Without `songs`, each track is a song of its own. Tracks without an artist are counted last, and never capped."""
    depth, n = offered.shape[1], tracks.shape[1]
    for row in range(len(offered)):
        for seed in seeds.ids[seeds.starts[row] : seeds.starts[row + 1]]:
            taken_by[songs[seed] if len(songs) else seed] = row + 1
        size, lowest, most = 0, 1.0, 0
        for place in range(depth + len(fillers)):
            if size == n:
                break
            track = offered[row, place] if place < depth else fillers[place - depth]
            if track < 0 or (len(allowed) and not allowed[track]):
                continue
            song, artist = songs[track] if len(songs) else track, artists[track]
            if taken_by[song] == row + 1 or (artist >= 0 and per_artist[artist] == cap):
                continue
            taken_by[song] = row + 1
            per_artist[artist] += 1
            if place < depth:
                lowest = min(lowest, offered_scores[row, place]) if size else offered_scores[row, place]
                scores[row, size] = lowest
                ranked[row] += 1
            else:
                most = max(most, counts[track], 1)
                scores[row, size] = score_below(lowest, counts[track] / most)
            tracks[row, size] = track
            size += 1
        for track in tracks[row, :size]:
            per_artist[artists[track]] = 0

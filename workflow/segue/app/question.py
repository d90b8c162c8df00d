"""What a user tells of a playlist, checked against the limits and matched to the corpus."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from itertools import chain
from typing import Any

import numpy as np
import polars as pl

from segue.app.catalogue import Catalogue
from segue.data.corpus import Corpus
from segue.data.queries import Queries
from segue.data.ranking import DEPTH
from segue.data.rows import Rows
from segue.errors import InputError
from segue.sources.exports import LONGEST_TEXT, MOST_TRACKS, Export
from segue.sources.matching import Matches

LONGEST_PLAYLIST = 100_000
NO_EXPORT = Export(None, [], [])


@dataclass(frozen=True)
class Question:
    """`n` answers are wanted. `length` and `positions` are what the challenge set declares of a playlist.

    `playlist_id` names a playlist of the corpus in place of an export. `rules` are for `Recommender.rules`.
    """

    export: Export
    n: int
    title: str | None = None
    length: int | None = None
    positions: list[int] | None = None
    playlist_id: str | None = None
    rules: Mapping[str, Any] = field(default_factory=dict)

    def __post_init__(self) -> None:
        check_count(self.n)
        check_text("the title", self.title or "")
        if self.length is not None and not 1 <= self.length <= LONGEST_PLAYLIST:
            raise InputError(f"the length must be from 1 to {LONGEST_PLAYLIST:,}")
        positions, end = self.positions or [], self.length or LONGEST_PLAYLIST
        if len(positions) > MOST_TRACKS:
            raise InputError(f"the positions are over the limit of {MOST_TRACKS:,} tracks")
        if len(set(positions)) < len(positions) or not all(0 <= position < end for position in positions):
            raise InputError(f"the positions must differ from each other, and lie from 0 to {end - 1:,}")

    @property
    def titled(self) -> bool:
        return bool(self.title and self.title.strip())

    def queries(self, matches: Matches, corpus: Corpus) -> Queries:
        given = len(matches.seeds)
        if not given and not self.titled:
            first = "".join(f" (line {line}, {text[:80]!r}: {reason})" for line, text, reason in matches.unused[:1])
            raise InputError(f"the playlist holds no tracks{first}; give some, or a title")
        if self.positions is not None and len(self.positions) != given:
            raise InputError(f"there are {len(self.positions)} positions for {given} tracks; give one for each")
        if self.length is not None and self.length < given:
            raise InputError(f"the length {self.length} is of the finished playlist, and {given} tracks are given")
        facts = pl.DataFrame({"pid": [0], "title": pl.Series([self.title], dtype=pl.String), "length": [self.length]})
        positions = np.array(self.positions or range(given), np.int32)
        seeds = Rows.of([given], [seed.track for seed in matches.seeds], len(corpus.track_counts))
        return Queries.of(facts, seeds, positions, corpus, np.array(matches.artists, np.int32))


def described(matches: Matches, catalogue: Catalogue) -> dict[str, Any]:
    """How each line was read. A seed that the corpus lacks has nulls in place of the track's facts."""
    tracks = catalogue.tracks(matches.tracks)
    found, lacking = tracks.iter_rows(named=True), dict.fromkeys([*tracks.columns, "matched"])
    seeds = [
        {"line": wanted.line, "text": wanted.text}
        | (next(found) | {"matched": "name" if by_name else "id"} if track >= 0 else lacking)
        for wanted, track, by_name in matches.seeds
    ]
    offered = iter(catalogue.tracks(np.array(list(chain(*matches.near_misses)), np.int32)).to_dicts())
    artists = catalogue.artist_names(matches.artists)
    for seed, (wanted, *_), near_misses, artist in zip(seeds, matches.seeds, matches.near_misses, artists, strict=True):
        seed["given"] = {"uri": wanted.uri, "name": wanted.title, "artist": wanted.artist, "album": wanted.album}
        seed["known_artist"] = artist
        seed["did_you_mean"] = [next(offered) for _ in near_misses]
    return {"seeds": seeds, "unused": [line._asdict() for line in matches.unused]}


def check_count(n: int) -> int:
    if not 1 <= n <= DEPTH:
        raise InputError(f"n must be from 1 to {DEPTH}")
    return n


def check_text(what: str, text: str) -> str:
    if len(text) > LONGEST_TEXT:
        raise InputError(f"{what} is over the limit of {LONGEST_TEXT} characters")
    try:
        text.encode()
    except UnicodeEncodeError:
        raise InputError(f"{what} is not UTF-8 text") from None
    return text

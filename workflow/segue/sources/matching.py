"""Finding an export's tracks in a corpus: by id, or else by artist and title."""

import re
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np
import polars as pl

from segue.data.corpus import Corpus
from segue.data.rows import Ints
from segue.sources.exports import NOT_UNDERSTOOD, Export, Skipped, Wanted
from segue.sources.keys import SPOTIFY_ID, bare_id
from segue.sources.song_finder import SongFinder

SPOTIFY_TRACK = re.compile(f"(?:spotify:track:)?{SPOTIFY_ID}")
NOT_HELD = "not in the corpus"


class Match(NamedTuple):
    wanted: Wanted
    track: int
    by_name: bool


@dataclass(frozen=True)
class Matches:
    """The lists keep the export's order.

    `seeds` holds every track of the playlist, with -1 for one that the corpus lacks.
    `unused` holds those again, and the lines that are no tracks.
    `artists` lies beside `seeds`: the artist of the track, or else the one that its line names, or else -1.
    `near_misses` does too: for a line that found no track, the tracks that it may have meant, the likeliest first.
    """

    seeds: list[Match]
    unused: list[Skipped]
    artists: list[int]
    near_misses: list[list[int]]

    @property
    def found(self) -> list[Match]:
        return [match for match in self.seeds if match.track >= 0]

    @property
    def tracks(self) -> Ints:
        return np.array([match.track for match in self.found], np.int32)


@dataclass(frozen=True)
class Matcher:
    """Keep one for repeated calls. It reads names only once a track needs them."""

    corpus: Corpus

    def match(self, export: Export) -> Matches:
        wanted = export.tracks
        by_id = self.by_id(pl.Series([each.uri for each in wanted], dtype=pl.String))
        by_name = self._songs.find({place: each for place, each in enumerate(wanted) if by_id[place] < 0})
        seeds, unused, artists, near_misses = [], list(export.skipped), [], []
        for place, each in enumerate(wanted):
            track = by_name.tracks.get(place, int(by_id[place]))
            if track < 0 and self._is_stray_word(each):
                unused.append(Skipped(each.line, each.text, NOT_UNDERSTOOD))
                continue
            seeds.append(Match(each, track, place in by_name.tracks))
            artists.append(by_name.artists.get(place, -1) if track < 0 else int(self.corpus.track_artists[track]))
            near_misses.append(by_name.near_misses.get(place, []))
            if track < 0:
                unused.append(Skipped(each.line, each.text, self._reason(near_misses[-1])))
        return Matches(seeds, sorted(unused, key=lambda skipped: skipped.line), artists, near_misses)

    def _is_stray_word(self, wanted: Wanted) -> bool:
        """A lone word may be an id, but not where ids are Spotify's. There it is a heading, say."""
        if wanted.uri is None or wanted.title or SPOTIFY_TRACK.fullmatch(wanted.uri):
            return False
        return bool(SPOTIFY_TRACK.fullmatch(self.corpus.track_uris[0]))

    def by_id(self, uris: pl.Series) -> Ints:
        """Each track, or -1. A corpus's tracks are sorted by URI. One from a table may hold Spotify's ids bare."""
        tracks = np.full(len(uris), -1)
        if uris.count():
            known = self.corpus.track_uris
            bare = pl.select(bare_id(pl.lit(uris), "track")).to_series()
            for ids in (bare, "spotify:track:" + bare, uris):
                places = known.search_sorted(ids.fill_null("")).clip(upper_bound=len(known) - 1)
                tracks = np.where(known.gather(places).eq_missing(ids).to_numpy(), places.to_numpy(), tracks)
        return tracks

    def _reason(self, near_misses: list[int]) -> str:
        named = " or ".join(f'"{self._songs.label(track)}"' for track in near_misses)
        return f"{NOT_HELD}; did you mean {named}?" if named else NOT_HELD

    @cached_property
    def _songs(self) -> SongFinder:
        return SongFinder(self.corpus)

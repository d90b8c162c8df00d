"""Finding an export's tracks in a corpus: by id, or else by artist and title."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np
import polars as pl

from segue.data.corpus import Corpus, column
from segue.data.rows import Ints, Rows
from segue.sources.exports import DASH, NOT_UNDERSTOOD, Export, Skipped, Wanted
from segue.sources.keys import SPOTIFY_ID
from segue.text import name_key

NEXT_ARTIST = re.compile(r"(?<!\\),|;|\s(?:&|and|x|with|feat\.?|ft\.?|featuring)\s", re.IGNORECASE)
SPOTIFY_TRACK = re.compile(f"(?:spotify:track:)?{SPOTIFY_ID}")
MOST_SPLITS = 4
# What follows a title to mark a version: " - Remastered 2011", " (feat. Someone)".
VERSION = r"(?i)\s+(?:[-\u2013\u2014]\s|[(\[]|feat\.|ft\.).*"


class Match(NamedTuple):
    wanted: Wanted
    track: int
    by_name: bool


@dataclass(frozen=True)
class Matches:
    """Both lists keep the export's order.

    `seeds` holds every track of the playlist, with -1 for one that the corpus lacks.
    `unused` holds those again, and the lines that are no tracks.
    """

    seeds: list[Match]
    unused: list[Skipped]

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
        by_id = self._by_id(pl.Series([each.uri for each in wanted], dtype=pl.String))
        by_name = self._by_name({place: each for place, each in enumerate(wanted) if by_id[place] < 0})
        seeds, unused = [], list(export.skipped)
        for place, each in enumerate(wanted):
            track = by_name.get(place, int(by_id[place]))
            if track < 0 and self._is_stray_word(each):
                unused.append(Skipped(each.line, each.text, NOT_UNDERSTOOD))
                continue
            seeds.append(Match(each, track, place in by_name))
            if track < 0:
                unused.append(Skipped(each.line, each.text, "not in the corpus"))
        return Matches(seeds, sorted(unused, key=lambda skipped: skipped.line))

    def _is_stray_word(self, wanted: Wanted) -> bool:
        """A lone word may be an id, but not where ids are Spotify's. There it is a heading, say."""
        if wanted.uri is None or wanted.title or SPOTIFY_TRACK.fullmatch(wanted.uri):
            return False
        return bool(SPOTIFY_TRACK.fullmatch(self.corpus.track_uris[0]))

    def _by_id(self, uris: pl.Series) -> Ints:
        """A corpus's tracks are sorted by URI. One from a table may hold Spotify's ids bare."""
        tracks = np.full(len(uris), -1)
        if uris.count():
            known = self.corpus.track_uris
            for ids in (uris.str.strip_prefix("spotify:track:"), uris):
                places = known.search_sorted(ids.fill_null("")).clip(upper_bound=len(known) - 1)
                tracks = np.where(known.gather(places).eq_missing(ids).to_numpy(), places.to_numpy(), tracks)
        return tracks

    def _by_name(self, wanted: dict[int, Wanted]) -> dict[int, int]:
        """The most-played track of that very title, or else of that title in any version; the named album's first."""
        readings = [
            (place, *reading, each.album or "") for place, each in wanted.items() for reading in _readings(each)
        ]
        if not readings:
            return {}
        asked = pl.DataFrame(readings, ["place", "key", "title", "album"], orient="row").with_row_index("reading")
        asked = asked.with_columns(name_key(pl.col("key")))
        starts, ends = (self._artists["key"].search_sorted(asked["key"], side) for side in ("left", "right"))
        asked = asked.with_columns(row=pl.int_ranges(starts, ends)).filter(starts < ends).explode("row")
        asked = asked.with_columns(artist=self._artists["artist"].gather(asked["row"]))

        tracks = self._artist_tracks.take(asked["artist"].unique().to_numpy()).ids
        held = pl.DataFrame(
            {
                "track": tracks,
                "artist": self.corpus.track_artists[tracks],
                "plays": self.corpus.track_counts[tracks],
                "name": self._track_names.gather(tracks),
            }
        )
        title, name = pl.col("title"), pl.col("name")
        pairs = asked.with_columns(song=_song(title)).join(held.with_columns(song=_song(name)), ["artist", "song"])
        albums = self._album_names.gather(pl.Series(self.corpus.track_albums[pairs["track"]]).replace(-1, None))
        elsewhere = name_key(pl.col("album")).ne_missing(name_key(pl.lit(albums))) | (pl.col("album") == "")
        best = pairs.sort(name_key(title) != name_key(name), "reading", elsewhere, -pl.col("plays"), "track")
        return dict(best.unique("place", keep="first").select("place", "track").iter_rows())

    @cached_property
    def _artists(self) -> pl.DataFrame:
        return self.corpus.artists.select("artist", key=name_key(pl.col("name"))).drop_nulls().sort("key").collect()

    @cached_property
    def _artist_tracks(self) -> Rows:
        artists = self.corpus.track_artists
        tracks = Rows.of(artists >= 0, artists[artists >= 0], artists.max() + 1)
        return tracks.transposed()

    @cached_property
    def _album_names(self) -> pl.Series:
        return column(self.corpus.albums, "name")

    @cached_property
    def _track_names(self) -> pl.Series:
        return column(self.corpus.tracks, "name")


def _readings(wanted: Wanted) -> Iterator[tuple[str, str]]:
    """Each artist and title that the line may mean, the likeliest first. A corpus names a track's first artist."""
    if not (wanted.artist and wanted.title):
        return
    pairs = [(wanted.artist, wanted.title)]
    if wanted.uri is None:
        line = f"{wanted.artist} - {wanted.title}"
        halves = [(line[: dash.start()], line[dash.end() :]) for dash in DASH.finditer(line)][:MOST_SPLITS]
        pairs += [*halves, *(half[::-1] for half in halves)]
    for artists, title in dict.fromkeys(pairs):
        yield artists, title
        for joint in reversed(list(NEXT_ARTIST.finditer(artists))[:MOST_SPLITS]):
            yield artists[: joint.start()], title


def _song(titles: pl.Expr) -> pl.Expr:
    return name_key(titles.str.replace(VERSION, ""))

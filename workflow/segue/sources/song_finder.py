"""Finding songs by artist and title. A line gets its own song or none; what is merely like it is a near miss."""

import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import polars as pl
from rapidfuzz import fuzz, process

from segue.data.corpus import Corpus, column
from segue.data.rows import Rows
from segue.sources.artist_names import ArtistNames, parts_of, with_keys
from segue.sources.exports import Wanted
from segue.text import DASH, loose_key, name_key, song_key

MOST_SPLITS = 4
# Which of a line's keys may equal which of a track's, the surest first. The two never both lose their
# subtitles, or "Legions (War)" would find "Legions (Aftermath)".
AGREEMENTS = [("exact", "exact"), ("song", "song"), ("bare", "song"), ("song", "bare")]
# A title without its subtitle may fit several songs. It finds the one with this share of their plays, or none.
CLEAR_SHARE = 0.8
MOST_NEAR_MISSES = 3
LEAST_LIKENESS = 75  # of 100; one wrong letter in four
# Only so many lines get near misses, since each takes a search of its own.
MOST_HELPED_LINES = 200


class Findings(NamedTuple):
    """Each by the line's place. `artists` and `near_misses` tell of lines that found no track."""

    tracks: dict[int, int]
    artists: dict[int, int]
    near_misses: dict[int, list[int]]


class Reading(NamedTuple):
    """One way to read a line. `name` is the artist's, and is `partial` if it is a part of the line's credit."""

    place: int
    name: str
    title: str
    album: str | None
    swapped: bool
    partial: bool


@dataclass(frozen=True)
class SongFinder:
    """Only the named artists' titles are read, so the cost follows the lines and those artists' tracks."""

    corpus: Corpus

    def find(self, lines: Mapping[int, Wanted]) -> Findings:
        rows = [reading for place, wanted in lines.items() for reading in _readings(place, wanted)]
        if not rows:
            return Findings({}, {}, {})
        readings = pl.DataFrame(rows, schema_overrides={"album": pl.String}).with_row_index("reading")
        asked = self._artists.known(with_keys(readings)).with_columns(name_key(pl.col("album")))

        # Most lines name their track to the letter, and are spared the costlier keys.
        whole = asked.filter(~pl.col("partial")).with_columns(exact=name_key(pl.col("title")))
        held = self._tracks_of(whole["key"]).with_columns(exact=name_key(pl.col("title")))
        tracks = _best(self._pairs(whole, held.filter(~pl.col("partial")), "exact", "exact"))
        readings, others = _except(readings, tracks), _except(asked, tracks)
        if not len(readings):
            return Findings(tracks, {}, {})

        others, held = _with_song_keys(others), _with_song_keys(self._tracks_of(others["key"]))
        tracks |= _best(pl.concat(self._pairs(others, held, *keys) for keys in AGREEMENTS))
        artists = self._artists_of(asked, tracks)
        return Findings(tracks, artists, self._near_misses(_except(readings, tracks), _except(others, tracks), held))

    def label(self, track: int) -> str:
        """The line that finds this track."""
        return f"{self._artist_names[int(self.corpus.track_artists[track])]} - {self._track_names[track]}"

    def _pairs(self, asked: pl.DataFrame, held: pl.DataFrame, ours: str, theirs: str) -> pl.DataFrame:
        """Each reading's best track, and its best on the named album. Namesakes are thinned out before they meet."""
        on = ["key", theirs]
        asked = asked.select("place", "reading", "key", "album", "partial", pl.col(ours).alias(theirs))
        held = held.join(asked, on, "semi", maintain_order="left")
        if theirs == "bare":
            held = held.filter(pl.col("plays").sum().over(*on, "song") >= CLEAR_SHARE * pl.col("plays").sum().over(on))
        pairs = [asked.join(held.unique(on, keep="first"), on).with_columns(elsewhere=True)]
        if asked["album"].count():
            held = held.with_columns(album=name_key(self._album_names.gather(held["album"])))
            on_album = held.unique([*on, "album"], keep="first")
            pairs.append(asked.join(on_album, [*on, "album"]).with_columns(elsewhere=False))
        return pl.concat(pairs, how="diagonal").select(
            "place", "reading", "elsewhere", "track", "plays",
            partial=pl.col("partial") | pl.col("partial_right"), agreement=AGREEMENTS.index((ours, theirs)),
        )  # fmt: skip

    def _artists_of(self, asked: pl.DataFrame, tracks: dict[int, int]) -> dict[int, int]:
        """The artist whom each unmatched line names: on its left, unless more lines have artists on their right."""
        lines_with_artists = [asked.filter(swapped=side)["place"].n_unique() for side in (False, True)]
        credits = _except(asked, tracks).filter(swapped=lines_with_artists[1] > lines_with_artists[0])
        named = self._artists.artists(credits["key"]).filter(~pl.col("partial"))
        owned = self._artist_tracks.take(named["artist"].to_numpy())
        named = named.with_columns(plays=owned.sums(self.corpus.track_counts[owned.ids]))
        likeliest = named.sort(-pl.col("plays"), "artist").unique("key", keep="first")
        best = credits.join(likeliest, "key").sort("reading", "artist").unique("place", keep="first")
        return dict(best.select("place", "artist").iter_rows())

    def _near_misses(self, readings: pl.DataFrame, asked: pl.DataFrame, held: pl.DataFrame) -> dict[int, list[int]]:
        """Songs with a like title by the line's artist or, failing that, by an artist with a like name."""
        helped = readings.unique("place", keep="first", maintain_order=True).head(MOST_HELPED_LINES)
        found = _like_titles(asked.join(helped, "place", "semi"), held)
        helped = _except(helped, found).with_columns(key=loose_key(pl.col("name")))
        near = {key: self._artists.near(key) for key in helped["key"].unique()}
        keys = pl.Series([near[key] for key in helped["key"]], dtype=pl.List(pl.String))
        respelled = _with_song_keys(helped.with_columns(key=keys).explode("key").drop_nulls("key"))
        return found | _like_titles(respelled, _with_song_keys(self._tracks_of(respelled["key"])))

    def _tracks_of(self, keys: pl.Series) -> pl.DataFrame:
        """The tracks of the artists who go by these keys, the most played first."""
        named = self._artists.artists(keys)
        owned = self._artist_tracks.take(named["artist"].to_numpy())
        held = named[owned.owners].with_columns(
            track=owned.ids,
            title=self._track_names.gather(owned.ids),
            album=pl.Series(self.corpus.track_albums[owned.ids]).replace(-1, None),
            plays=self.corpus.track_counts[owned.ids],
        )
        return held.drop_nulls("title").sort("partial", -pl.col("plays"), "track")

    @cached_property
    def _artists(self) -> ArtistNames:
        return ArtistNames.of(self.corpus.artists)

    @cached_property
    def _artist_tracks(self) -> Rows:
        artists = self.corpus.track_artists
        return Rows.of(artists >= 0, artists[artists >= 0], artists.max() + 1).transposed()

    @cached_property
    def _artist_names(self) -> pl.Series:
        return column(self.corpus.artists, "name")

    @cached_property
    def _album_names(self) -> pl.Series:
        return column(self.corpus.albums, "name")

    @cached_property
    def _track_names(self) -> pl.Series:
        return column(self.corpus.tracks, "name")


def _readings(place: int, wanted: Wanted) -> Iterator[Reading]:
    """Each artist and title that the line may mean, the likeliest first."""
    if not (wanted.artist and wanted.title):
        return
    swapped = {(wanted.artist, wanted.title): False}
    if wanted.uri is None:
        line = f"{wanted.artist} - {wanted.title}"
        halves = [(line[: dash.start()], line[dash.end() :]) for dash in re.finditer(DASH, line)][:MOST_SPLITS]
        if wanted.artist.isdigit() and len(halves) > 1:
            # As in "01 - Adele - Hello". It comes last, since 311 is a band.
            halves.append((halves[1][0].removeprefix(f"{wanted.artist} - "), halves[1][1]))
        swapped |= dict.fromkeys(halves, False)
        swapped |= {(right, left): True for left, right in halves if (right, left) not in swapped}
    for (credit, title), is_swapped in swapped.items():
        yield Reading(place, credit, title, wanted.album, is_swapped, False)
        yield from (Reading(place, part, title, wanted.album, is_swapped, True) for part in parts_of(credit))


def _with_song_keys(rows: pl.DataFrame) -> pl.DataFrame:
    title = pl.col("title")
    return rows.with_columns(exact=name_key(title), song=song_key(title), bare=song_key(title, subtitles=False))


def _except(rows: pl.DataFrame, settled: Mapping[int, object]) -> pl.DataFrame:
    return rows.filter(~pl.col("place").is_in(list(settled)))


def _best(pairs: pl.DataFrame) -> dict[int, int]:
    ordered = pairs.sort("partial", "agreement", "reading", "elsewhere", -pl.col("plays"), "track")
    return dict(ordered.unique("place", keep="first").select("place", "track").iter_rows())


def _like_titles(asked: pl.DataFrame, held: pl.DataFrame) -> dict[int, list[int]]:
    """For each line, the songs of its artists whose titles are most like its own, with subtitles or without."""
    songs = held.join(asked, "key", "semi", maintain_order="left").unique(
        ["key", "song"], maintain_order=True, keep="first"
    )
    by_artist = {key: table.to_dict(as_series=False) for (key,), table in songs.group_by("key")}
    likeness: dict[int, dict[int, tuple[float, int]]] = {}
    for line in asked.join(songs, "key", "semi").iter_rows(named=True):
        theirs = by_artist[line["key"]]
        for form in ("song", "bare"):
            for _, score, at in process.extract(
                line[form], theirs[form], scorer=fuzz.ratio, score_cutoff=LEAST_LIKENESS, limit=MOST_NEAR_MISSES
            ):
                scores, track = likeness.setdefault(line["place"], {}), theirs["track"][at]
                scores[track] = (scores.get(track, (0, 0))[0] + score, theirs["plays"][at])
    return {
        place: sorted(sorted(scores), key=scores.__getitem__, reverse=True)[:MOST_NEAR_MISSES]
        for place, scores in likeness.items()
    }

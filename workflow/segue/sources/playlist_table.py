"""Any table with one row for each entry of a playlist."""

import logging
from collections import Counter
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np
import polars as pl

from segue.data.parts import Part
from segue.data.rows import Ints, Rows
from segue.errors import InputError
from segue.sources.delimited import Table, column_key, either, present
from segue.sources.keys import ALBUM_NAMES, ARTIST_NAMES, NOT_TRACKS, TRACK_IDS, TRACK_NAMES, bare_id, is_spotify_id

log = logging.getLogger(__name__)

# A header serves the first of these that lists it.
COLUMNS = {
    "playlist": ("playlist_id", "pid", "playlist_pid", "playlist_uri", "playlist", "list_id", "session_id"),
    "track": (*TRACK_IDS, "song_id", "item_id", "tid", "track", "song", "item"),
    "title": ("playlist_name", "playlist_title", "title", "name"),
    "position": ("position", "pos", "track_position", "playlist_position", "order"),
    "user": ("user_id", "user", "owner", "owner_id"),
    "followers": ("num_followers", "playlist_followers"),
    "track_name": TRACK_NAMES,
    "artist": ("artist_uri", "artist_id", "artist_uris"),
    "artist_name": ARTIST_NAMES,
    "album": ("album_uri", "album_id", "track_album_id"),
    "album_name": ALBUM_NAMES,
}
ABOUT_TRACKS = ("track_name", "artist", "artist_name", "album", "album_name")


@dataclass(frozen=True)
class PlaylistTable:
    """`guessed` holds the header of each column that the config did not name."""

    table: Table
    places: dict[str, int]
    guessed: dict[str, str]

    @staticmethod
    def open(path: Path, configured: Mapping[str, str | None]) -> "PlaylistTable":
        """Find the columns, from the header alone."""
        named = {column: [name] for column, name in configured.items() if name}
        table = Table.open(path, {**COLUMNS, **named})
        header, guessed = table.header, {}
        places = header.find(named)
        if missing := sorted(named.keys() - places.keys()):
            raise header.lacks(f"the column {named[missing[0]][0]!r}, which columns.{missing[0]} names")
        for column in (column for column in COLUMNS if column not in named):
            taken = {column_key(header.names[place]) for place in places.values()}
            places |= header.find({column: [name for name in COLUMNS[column] if column_key(name) not in taken]})
            if column in places:
                guessed[column] = column_key(header.names[places[column]])
        for column, stand_in in (("playlist", "title"), ("track", "track_name")):
            if column not in places and stand_in not in places:
                raise header.lacks(f"a {column} column: {either(COLUMNS[column][:5])}, or what columns.{column} names")
        if "playlist" in places:
            places.pop("user", None)
        return PlaylistTable(table, places, guessed)

    def read(self) -> Part:
        playlists = _Catalogue("playlist", ["title", "followers"])
        tracks = _Catalogue("track", list(ABOUT_TRACKS))
        owners, members, positions, titles = [], [], [], []
        for rows in self._entries():
            owners.append(playlists.add(rows))
            members.append(tracks.add(rows))
            if "position" in rows:
                positions.append(rows["position"].to_numpy())
            if self.guessed.get("title") in ("title", "name"):
                titles.append(rows.select("row", "playlist", "title").drop_nulls().unique(["playlist", "title"]))
                self._refuse_changing_titles(titles[-1])
        if titles:
            self._refuse_changing_titles(pl.concat(titles).unique(["playlist", "title"]))
        if not owners:
            raise InputError(f"{self.table.path} has no row with a track")

        headers, described = playlists.table(), tracks.table()
        uris = described.select(pl.col("track").alias("track_uri"), pl.col(r"^.*_name$"))
        uris = uris.with_columns(
            _uris(described[kind], kind).alias(f"{kind}_uri") for kind in ("track", "artist", "album")
        )
        headers = headers.rename({"playlist": "pid"}).with_columns(file=pl.lit(str(self.table.path)), synthetic=False)
        # As one list of every spelling, the part says which track each spelling is.
        part = Part.of(headers, uris, np.array([len(uris)]), uris["track_uri"])
        owner, track = np.concatenate(owners), part.sequences.ids[np.concatenate(members)]
        del owners, members
        order = np.lexsort((np.concatenate(positions), owner) if positions else (owner,))
        return replace(part, sequences=Rows.of(np.bincount(owner), track[order], len(part.tracks)))

    def _entries(self) -> Iterator[pl.DataFrame]:
        """Batches of the rows that are tracks, each with a playlist and a track id."""
        skipped, by_name = Counter[str](), None
        for rows in self.table.batches(self.places):
            if by_name is None and len(rows):
                by_name = "track" not in rows or self._track_column_holds_names(rows)
            rows = rows.with_columns(present(pl.col(column)) for column in self._id_columns(bool(by_name)))
            if by_name:
                rows = rows.with_columns(track_name="track_name" if "track_name" in rows else "track")
                rows = rows.with_columns(track=_joined(rows, "artist_name", "track_name", " - "))
            if "playlist" not in rows:
                rows = rows.with_columns(playlist=_joined(rows, "user", "title", " / "))
            if len(rows):
                rows = _only_tracks(rows, skipped)
                self.table.refuse(rows, pl.col("playlist").is_null(), "playlist", "is empty: every row needs one")
            if len(rows):
                yield self._with_numbers(rows)
        for reason, count in (+skipped).items():
            log.warning("%s: %d rows skipped (%s)", self.table.path, count, reason)

    def _id_columns(self, by_name: bool) -> set[str]:
        """Those that cannot hold names. A column headed `playlist`, or named in the config, may hold titles."""
        columns = {"artist", "album"}
        if not by_name:
            columns.add("track")
        if self.guessed.get("playlist") not in (None, "playlist"):
            columns.add("playlist")
        return columns.intersection(self.places)

    def _track_column_holds_names(self, rows: pl.DataFrame) -> bool:
        """Ids have no spaces. Taken as ids, names would merge the songs of different artists."""
        vague = self.guessed.get("track") in ("track", "song") and "track_name" not in rows
        return vague and bool(rows["track"].str.contains(" ").any())

    def _with_numbers(self, rows: pl.DataFrame) -> pl.DataFrame:
        if "position" in rows:
            self.table.refuse(rows, pl.col("position").is_null(), "position", "is empty: fill it, or remove the column")
        for column in {"position", "followers"}.intersection(rows.columns):
            text = present(pl.col(column)) if column == "followers" else pl.col(column)
            whole = text.str.strip_suffix(".0").str.strip_suffix(",0").cast(pl.Int32, strict=False)
            self.table.refuse(rows, text.is_not_null() & whole.is_null(), column, "is not a plain whole number")
            rows = rows.with_columns(whole)
        return rows

    def _refuse_changing_titles(self, titles: pl.DataFrame) -> None:
        fault = f"is its playlist's second. If those are track names, set columns.track_name to {self.guessed['title']}"
        self.table.refuse(titles.sort("row"), ~pl.col("playlist").is_first_distinct(), "title", fault)


class _Catalogue:
    """Numbers ids batch by batch and keeps the first value of each fact, so that repeated text is never held."""

    def __init__(self, key: str, facts: list[str]) -> None:
        self.key, self.facts = key, facts
        self.dtype = pl.Categorical(pl.Categories.random())
        self.known = np.zeros(0, np.uint8)
        self.kept: list[pl.DataFrame] = []

    def add(self, rows: pl.DataFrame) -> Ints:
        columns = [self.key, *(fact for fact in self.facts if fact in rows)]
        # Each kept frame holds categories, or polars would forget their numbers between batches.
        rows = rows.select(columns).with_columns(pl.col(self.key).cast(self.dtype))
        numbers = rows[self.key].to_physical().to_numpy().astype(np.int32)
        bits = (pl.col(column).is_not_null().cast(pl.UInt8) * 2**bit for bit, column in enumerate(columns))
        filled = rows.select(pl.sum_horizontal(bits)).to_series().to_numpy()
        self.known = np.pad(self.known, (0, max(0, numbers.max() + 1 - len(self.known))))
        news = (filled & ~self.known[numbers]) > 0
        np.bitwise_or.at(self.known, numbers[news], filled[news])
        firsts = rows.filter(news).group_by(self.key).agg(pl.all().first(ignore_nulls=True))
        # Through Arrow, to let go of the whole batch's text.
        self.kept.append(firsts.with_columns(pl.Series(fact, firsts[fact].to_arrow()) for fact in columns[1:]))
        return numbers

    def table(self) -> pl.DataFrame:
        """Row `i` is the id numbered `i`."""
        table = pl.concat(self.kept).group_by(self.key).agg(pl.all().first(ignore_nulls=True))
        absent = (pl.lit(None, pl.String).alias(fact) for fact in self.facts if fact not in table)
        return table.sort(pl.col(self.key).to_physical()).with_columns(pl.col(self.key).cast(pl.String), *absent)


def _only_tracks(rows: pl.DataFrame, skipped: Counter[str]) -> pl.DataFrame:
    others = {"no track": rows["track"].is_null()}
    others |= {reason: rows["track"].str.starts_with(f"spotify:{kind}:") for kind, reason in NOT_TRACKS.items()}
    skipped.update({reason: int(flags.sum()) for reason, flags in others.items()})
    return rows.filter(~pl.any_horizontal(others.values()))


def _joined(rows: pl.DataFrame, scope: str, name: str, separator: str) -> pl.Expr:
    """An id for what has only a name."""
    parts = [column for column in (scope, name) if column in rows]
    return pl.when(pl.col(name).is_not_null()).then(pl.concat_str(parts, separator=separator, ignore_nulls=True))


def _uris(ids: pl.Series, kind: str) -> pl.Series:
    """Spotify's links as URIs; its bare ids too, unless others beside them show that they are not Spotify's."""
    given = pl.col(ids.name)
    bare = bare_id(given, kind)
    spotifys = (bare != given) | is_spotify_id(bare).all()
    return ids.to_frame().select(pl.when(spotifys).then(f"spotify:{kind}:" + bare).otherwise(given)).to_series()

"""Which column of a playlist table is what. A header gives a guess, and the first rows' values check it."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cached_property

import polars as pl

from segue.sources.keys import SPOTIFY_ID, link_pattern
from segue.sources.tables import columns as usual
from segue.sources.tables.clashes import TOLERATED_SHARE, clashing
from segue.sources.tables.dates import AmbiguousDatesError, Dates
from segue.sources.tables.faults import Faults
from segue.sources.tables.header import column_key, either
from segue.sources.tables.lists import list_separators
from segue.sources.tables.settings import UNREAD, ReadSettings, setting
from segue.sources.tables.table import Table
from segue.sources.tables.unpacking import unpacked

ID_WORD = re.compile(r"(?:\b|_)(?:ur[il]|id|link|spotify)(?:\b|_)", re.I | re.ASCII)
NOT_OF_TRACKS = re.compile("album|artist|playlist|user|owner", re.I)
# Ids have no spaces, and are no words with a capital or in another script.
LIKE_A_NAME = r"\s|^\p{Lu}\p{Ll}{2,}$|[^\x00-\x7f]"
MOSTLY = 0.8
# Exportify's headers get translated, but its columns stay in place: the place of an id's, and that of its name.
EXPORTIFY = {"artist": (2, 3), "album": (4, 5)}


@dataclass
class TableLayout:
    """`places` has each column's place, and `named` the columns that the settings name.

    `separators` is None unless a row holds a list of tracks. `by_title` says that playlists have no ids.
    A `partial` table holds playlists to be continued, and may lack either playlists or tracks.
    """

    table: Table
    settings: ReadSettings
    partial: bool
    places: dict[str, int] = field(default_factory=dict)
    named: set[str] = field(default_factory=set)
    separators: str | None = None
    by_title: bool = False
    passed_over: set[int] = field(default_factory=set)

    @staticmethod
    def of(table: Table, settings: ReadSettings, partial: bool) -> "TableLayout":
        layout = TableLayout(table, settings, partial)
        layout._go_by_headers()
        layout._find_links()
        layout._find_lists()
        layout._tell_ids_from_names()
        layout._tell_titles_from_names()
        layout._check_track_ids()
        layout._check_dates()
        return layout

    @staticmethod
    def aliases(settings: ReadSettings) -> dict[str, Sequence[str]]:
        return {**usual.KNOWN, **{f"set {key}": [name] for key, name in settings.columns if name and name != UNREAD}}

    @property
    def has_known_header(self) -> bool:
        known = {column_key(name) for names in self.aliases(self.settings).values() for name in names}
        return not known.isdisjoint(self.table.header.keys)

    @property
    def playlist_may_be_titles(self) -> bool:
        return self.is_headed("playlist", ["playlist"]) or ("playlist" in self.named and self.has("playlist"))

    def header_of(self, column: str) -> str:
        return self.table.header.names[self.places[column]]

    def is_headed(self, column: str, headers: Sequence[str]) -> bool:
        """Whether the column was guessed from one of these headers."""
        guessed = column in self.places and column not in self.named
        return guessed and column_key(self.header_of(column)) in map(column_key, headers)

    def has(self, *columns: str) -> bool:
        """Whether any of them is there."""
        return not self.places.keys().isdisjoint(columns)

    def require(self, column: str, stand_in: str) -> None:
        if not self.has(column, stand_in):
            headers, remedy = either(usual.COLUMNS[column][:4]), setting(f"columns.{column}", "HEADER")
            raise self.table.header.lacks(f"a {column} column: head one {headers}, or set {remedy}")

    @cached_property
    def _sample(self) -> list[pl.Series]:
        return self.table.sample()

    def _cells(self, column: str) -> pl.Series:
        return self._sample[self.places[column]]

    def _texts(self, place: int) -> pl.Series:
        return (
            self._sample[place].drop_nulls() if self._sample[place].dtype == pl.String else pl.Series(dtype=pl.String)
        )

    def _entries(self, **more: int) -> pl.DataFrame:
        """The sample with one row an entry, and in `list` something that differs from playlist to playlist."""
        rows = pl.DataFrame({column: self._sample[place] for column, place in (self.places | more).items()})
        keys = [key for key in ("user", "playlist", "title") if key in rows and not rows[key].dtype.is_nested()]
        rows = rows.with_row_index("row").with_columns(list=pl.struct(keys).hash() if keys else 0)
        if self.separators is not None:
            rows = unpacked(rows, self.separators, Faults(self.table.header.label, skip=True))
        return rows.select(name for name, dtype in rows.schema.items() if not dtype.is_nested())

    def _is_open(self, column: str) -> bool:
        return column not in self.places and column not in self.named

    def _free(self, headers: Sequence[str] | None = None) -> list[int]:
        """The places that no column has, in the order of the headers if those are given."""
        keys = self.table.header.keys
        free = [place for place in range(len(keys)) if place not in {*self.places.values(), *self.passed_over}]
        return free if headers is None else [p for header in headers for p in free if keys[p] == column_key(header)]

    def _pass_over(self, column: str) -> None:
        self.passed_over.add(self.places.pop(column))

    def _go_by_headers(self) -> None:
        header = self.table.header
        for column, name in self.settings.columns:
            if name:
                self.named.add(column)
                # `track_id` and `Track ID` are told apart by a setting that spells one of them exactly.
                exact = header.names.count(name) == 1
                self.places |= {column: header.names.index(name)} if exact else header.find({column: [name]})
                if column not in self.places and name.lower() != UNREAD:
                    raise header.lacks(f"the column {name!r}, which columns.{column} names")
        for column in filter(self._is_open, usual.COLUMNS):
            if free := self._free(usual.COLUMNS[column]):
                self.places[column] = free[0]
                if header.keys.count(header.keys[free[0]]) > 1 and column in ("duration", *usual.DATES):
                    self._pass_over(column)
                else:
                    header.find({column: [header.names[free[0]]]})

    def _find_links(self) -> None:
        """Spotify's links say what they are, under any header."""
        names = self.table.header.names

        def holds(place: int, pattern: str) -> bool:
            found = self._texts(place).str.contains(pattern)
            return found.any() if ID_WORD.search(names[place]) else found.sum() > len(found) / 2

        if (
            "track" in self.places
            and "track" not in self.named
            and holds(self.places["track"], link_pattern("playlist"))
        ):
            place = self.places.pop("track")
            self.places |= {"playlist": place} if self._is_open("playlist") else {}
        settled = "track" in self.places and holds(self.places["track"], f"{link_pattern('track')}|^{SPOTIFY_ID}$")
        may_change = not self.has("track") or self.partial or self.is_headed("track", usual.VAGUE_TRACKS)
        if "track" not in self.named and not settled and may_change:
            found = [place for place in self._free() if holds(place, link_pattern("track"))]
            if not self.has("track") or self.is_headed("track", usual.VAGUE_TRACKS):
                of_ids = (p for p in self._free() if ID_WORD.search(names[p]) and not NOT_OF_TRACKS.search(names[p]))
                found += [p for p in of_ids if holds(p, f"^{SPOTIFY_ID}$") and not self._groups_rows(p)]
            if found and self.is_headed("track", usual.VAGUE_TRACKS) and self._is_open("track_name"):
                named = self._texts(self.places["track"]).str.contains(r"\D").any()
                self.places |= {"track_name": self.places["track"]} if named else {}
            self.places |= {"track": found[0]} if found else {}
        for kind, (ids, name) in EXPORTIFY.items() if self.places.get("track") == 0 else ():
            if name in self._free() and self._texts(ids).str.starts_with(f"spotify:{kind}:").any():
                places = {"track_name": 1} if 1 in self._free() and not self._free(usual.EITHER_NAME) else {}
                places |= {f"{kind}_name": name} if not self._texts(name).str.starts_with("spotify:").any() else {}
                self.places |= {column: place for column, place in places.items() if self._is_open(column)}

    def _groups_rows(self, place: int) -> bool:
        """Whether the column stays the same over many rows, as a playlist's id does."""
        cells = self._texts(place)
        return len(cells) > 1 and len(cells.rle()) <= len(cells) * 2 / 3

    def _find_lists(self) -> None:
        main = "track" if self.has("track") else "track_name"
        if main not in self.places:
            return
        plural = column_key(self.header_of(main)) in map(column_key, usual.PLURAL_TRACKS + usual.PLURAL_NAMES)
        keys = [self._cells(key) for key in ("user", "playlist", "title") if key in self.places]
        one_row_each = bool(keys) and not pl.DataFrame(dict(zip("abc", keys, strict=False))).is_duplicated().any()
        may_be_names = main == "track_name" or self.is_headed(main, usual.VAGUE_TRACKS)
        expected = plural or (one_row_each and not may_be_names)
        self.separators = list_separators(self._cells(main), expected, may_be_names and not plural)
        counts = (
            self.is_headed("track", ("tracks", "songs", "items"))
            and self._texts(self.places[main]).str.contains(r"^\d+$").all()
        )
        if (
            self.separators is None
            and counts
            and (one_row_each or self.has("track_name") or self._groups_rows(self.places[main]))
        ):
            self._pass_over("track")

    def _tell_ids_from_names(self) -> None:
        if self._is_open("playlist") and (plain := self._free(["id"])):
            titles = self._free(usual.EITHER_NAME) + [self.places[key] for key in ("title",) if key in self.places]
            ids = self._sample[plain[0]]
            one_title = any(pl.DataFrame([ids, self._sample[title]]).n_unique() == ids.n_unique() for title in titles)
            if self.separators is not None or (self._groups_rows(plain[0]) and (one_title or not titles)):
                self.places["playlist"] = plain[0]
        if self.is_headed("track", usual.VAGUE_TRACKS) and self._is_open("track_name"):
            tracks = self._entries().get_column("track", default=pl.Series(dtype=pl.String))
            words = LIKE_A_NAME if self.has("artist_name") or self.partial else r"\s"
            if tracks.str.contains(words).any():
                self.places["track_name"] = self.places.pop("track")
        self.by_title = not self.has("playlist")
        if self.playlist_may_be_titles:
            titles_there = self._texts(self.places["playlist"])
            self.by_title = titles_there.str.contains(LIKE_A_NAME).any() or (
                titles_there.str.contains(r"^\D{3,}$").all() and len(titles_there) > 0
            )
            if self.by_title and self._is_open("title"):
                self.places["title"] = self.places["playlist"]

    def _tell_titles_from_names(self) -> None:
        free = [place for place in self._free(usual.EITHER_NAME) if self._sample[place].dtype == pl.String]
        for place in free:
            self.table.header.find({"title": [self.table.header.names[place]]})
        # Of two, the one with more distinct values goes first, as the likelier to be the tracks'.
        for place in sorted(free, key=lambda place: -self._sample[place].n_unique()):
            if self._is_open("track_name") and self.separators is None and self._names_tracks(place):
                self.places["track_name"] = place
        if self._is_open("title") and (left := [place for place in free if place in self._free()]):
            self.places["title"] = left[0]
        # Beside names, a plain `id` is as likely a row's number.
        if self.partial and self._is_open("track") and not self.has("artist_name") and (plain := self._free(["id"])):
            self.places |= {"track": plain[0]} if not self.has("title", "playlist") else {}

    def _names_tracks(self, place: int) -> bool:
        rows = self._entries(vague=place).drop_nulls("vague")
        lists, names = rows["list"].n_unique(), rows.select("list", "vague").n_unique()
        if "track" not in rows:
            return self.has("artist_name") or (self.has("playlist", "title") and names > lists)
        tracks = rows.select("list", "track").n_unique()
        if tracks == lists:
            return self.has("title") or (self.partial and not self.has("playlist"))
        return names > lists and names >= MOSTLY * tracks - (self.has("title") or self.partial) * 0.2 * tracks

    def _check_track_ids(self) -> None:
        """Where they are no ids, and it is certain what they are instead, tracks go by their names."""
        if "track" in self.named or not self.has("track") or not (fact := self.witness):
            return
        rows = self._entries()
        if not {"track", fact} <= set(rows.columns):
            return
        rows = rows.drop_nulls(["track", fact]).with_columns(key="track", first=pl.first(fact).over("track"))
        numbers = pl.col("track").cast(pl.Int32, strict=False)
        counts_rows = rows.select(
            (numbers - pl.int_range(pl.len()).over("list")).is_in([0, 1]).fill_null(False).all()
        ).item()
        vague, numeric = (
            self.is_headed("track", usual.VAGUE_TRACKS),
            rows["track"].str.contains(r"^\d{1,3}(?:[/.]\d+)?$").all(),
        )
        clash = len(clashing(rows, fact)) > TOLERATED_SHARE * rows["track"].n_unique()
        if fact == "track_name":
            # In a single playlist no number comes twice, so nothing can clash.
            if (clash and (vague or counts_rows)) or (vague and numeric and self.partial and self.has("artist_name")):
                self._pass_over("track")
        elif clash and not numeric and self._is_open("track_name"):
            self.places["track_name"] = self.places.pop("track")

    @property
    def witness(self) -> str | None:
        """The column that shows whether a track's id always stands for one song."""
        if self.has("track_name"):
            return "track_name"
        return "artist_name" if self.has("artist_name") and self.is_headed("track", usual.VAGUE_TRACKS) else None

    def _check_dates(self) -> None:
        """A single playlist keeps its own order, whatever its dates."""
        for column in [column for column in usual.DATES if column in self.places and column not in self.named]:
            single = self.partial and not self.has("playlist", "title")
            if single or (self.is_headed(column, usual.VAGUE_DATES) and not self._dates_entries()):
                self._pass_over(column)

    def _dates_entries(self) -> bool:
        rows = self._entries()
        if "added_at" not in rows:
            return False
        rows = rows.drop_nulls("added_at")
        some = rows["added_at"].head(100)
        try:
            if Dates("", "", self.settings.date_format, lambda: [some]).read(some).count() <= len(some) / 2:
                return False
        except AmbiguousDatesError:
            pass
        song = [column for column in ("track", "track_name", "artist_name") if column in rows]
        shared = (
            rows.group_by(song).agg(pl.n_unique("list", "added_at")).filter(pl.col("list") > 1) if song else rows[:0]
        )
        # A date that a song has in every playlist is the song's own.
        return len(shared) < 3 or (shared["added_at"] > 1).any()

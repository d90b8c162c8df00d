"""The one reader of playlist tables, be they a corpus, queries or a single export."""

from collections import Counter
from dataclasses import dataclass, field, replace

import numpy as np
import polars as pl

from segue.data.rows import Flags, Ints
from segue.errors import InputError
from segue.sources.tables import identities, ordering
from segue.sources.tables.batches import Batches
from segue.sources.tables.catalogue import Catalogue
from segue.sources.tables.cells import milliseconds, plain_ids, plain_names
from segue.sources.tables.columns import ABOUT_TRACKS, VAGUE_TRACKS
from segue.sources.tables.faults import Faults, counted
from segue.sources.tables.header import column_key
from segue.sources.tables.layout import TableLayout
from segue.sources.tables.lists import list_separators
from segue.sources.tables.settings import setting

FIGURES = ("followers", "modified_at")
ABOUT_PLAYLISTS = ["user", "playlist", "title", *FIGURES]


@dataclass
class Entries:
    """A table's playlists in the order of their first rows, and its tracks as it spells them.

    playlists: pid, title, followers, modified_at (in milliseconds), row
    tracks:    track (the id, or null), track_name, artist, artist_name, album, album_name, duration_ms, row
    columns:   for each entry, in playlist order, its `playlist` and `track`; its `added_at` and `row` if needed
    """

    layout: TableLayout
    faults: Faults
    playlists: pl.DataFrame
    tracks: pl.DataFrame
    columns: dict[str, Ints]
    left_out: Counter[str] = field(default_factory=Counter)
    notes: list[str] = field(default_factory=list)
    ordered_by: str | None = None

    @property
    def are_tracks(self) -> Flags:
        """False for the row of `tracks` that stands for the entries with neither an id nor a name."""
        return (self.tracks["track"].is_not_null() | self.tracks["track_name"].is_not_null()).to_numpy()

    def keep(self, wanted: Flags | Ints | slice) -> None:
        # One at a time, so that only one column is ever held twice.
        for name in self.columns:
            self.columns[name] = self.columns[name][wanted]

    def summary(self, playlists: int, entries: int, tracks: int) -> str:
        """How the table was read, in one line."""
        layout, faults = self.layout, self.faults
        columns = sorted(layout.places, key=layout.places.__getitem__)
        reading = [f"{layout.header_of(column)!r} as {column}" for column in columns]
        if layout.separators is not None:
            reading.append("a list of tracks in each row")
        if self.ordered_by:
            reading.append(f"ordered by {self.ordered_by}")
        skipped = +(self.left_out + Counter(malformed=len(faults.skipped)))
        reasons = ", ".join(f"{reason}: {count:,}" for reason, count in skipped.items())
        counts = [counted(playlists, "playlist"), counted(entries, "entry", "entries"), counted(tracks, "track")]
        counts.append(f"{counted(skipped.total(), 'row')} skipped" + (f" ({reasons})" if reasons else ""))
        if faults.mended:
            counts.append(f"{counted(faults.mended, 'row')} read despite odd quotes or missing cells")
        return f"{faults.label} ({layout.table.source.form}): {', '.join(reading)}; {', '.join(counts)}"


def read_entries(layout: TableLayout, most_entries: int | None = None) -> Entries:
    label = layout.table.header.label
    faults = Faults(label, layout.settings.skip_malformed)
    groups = Catalogue(ABOUT_PLAYLISTS, "title" if layout.has("playlist") else None)
    tracks = Catalogue(["track", *ABOUT_TRACKS], layout.witness)
    pieces, edits, count = dict[str, list[Ints]](), [], 0
    for rows in Batches(layout, faults):
        if (count := count + len(rows)) > (most_entries or count):
            raise InputError(f"{label} is over the limit of {most_entries:,} rows")
        found = {
            "playlist": groups.add(rows, identities.playlist_key(rows, layout)),
            "track": tracks.add(rows, identities.track_key(rows, layout.partial)),
        }
        for name, values in (found | _numbers(rows, layout)).items():
            pieces.setdefault(name, []).append(values)
        if "modified_at" in rows:
            edits.append(rows.with_columns(group=found["playlist"]).group_by("group").agg(pl.max("modified_at")))
    if not pieces:
        raise InputError(f"{label} has no row with a track")

    described, owned = tracks.table(), groups.table()
    if edits:
        owned = owned.with_columns(pl.concat(edits).group_by("group").max().sort("group")["modified_at"])
    if layout.separators is None and layout.has("track"):
        marks = list_separators(described["track"], False, layout.is_headed("track", VAGUE_TRACKS))
        if marks is not None:
            # The first list came after the rows that the layout was taken from.
            return read_entries(replace(layout, separators=marks), most_entries)
    columns = {name: np.concatenate(pieces.pop(name)) for name in list(pieces)}
    entries = Entries(layout, faults, owned, _described(described, layout), columns)
    entries.notes += identities.check_titles(groups.changes(owned), layout)
    entries.notes += identities.check_songs(tracks.changes(described), len(described), layout)
    if unread := described["duration"].count() - entries.tracks["duration_ms"].count():
        entries.notes.append(
            f"the duration is left empty for {counted(unread, 'track')}, where it is none or has no unit"
        )
    owned = owned.with_columns(plain_names(owned["title"]))
    owned = owned.with_columns(pid=identities.playlist_ids(owned, layout))
    _arrange(entries, _without_slips_of_case(entries, owned) if layout.by_title and not layout.by_row else owned)
    return entries


def _numbers(rows: pl.DataFrame, layout: TableLayout) -> dict[str, Ints]:
    columns = {"row": rows["row"]} if layout.partial or "position" in rows else {}
    if "position" in rows:
        columns["position"] = rows["position"].cast(pl.Int32, strict=False).fill_null(-1)
    # A title may yet turn out to stand for several playlists, each with figures of its own.
    figures = FIGURES if layout.by_title and "position" in rows else ()
    columns |= {name: rows[name].fill_null(ordering.NO_NUMBER) for name in ("added_at", *figures) if name in rows}
    return {name: values.to_numpy() for name, values in columns.items()}


def _described(tracks: pl.DataFrame, layout: TableLayout) -> pl.DataFrame:
    header = column_key(layout.header_of("duration")) if layout.has("duration") else ""
    durations = milliseconds(tracks["duration"], header) if tracks["duration"].count() else pl.lit(None, pl.Int64)
    ids = (identities.checked_ids(tracks, "track", layout), plain_ids(tracks["artist"]), plain_ids(tracks["album"]))
    names = (plain_names(tracks[column]) for column in ("track_name", "artist_name", "album_name"))
    return tracks.with_columns(*ids, *names, duration_ms=durations).drop("key", "duration")


def _without_slips_of_case(entries: Entries, groups: pl.DataFrame) -> pl.DataFrame:
    """A lone row joins the playlist beside it if their titles differ only in case. Longer ones may be namesakes."""
    rows = entries.columns["playlist"]
    lone = np.bincount(rows, minlength=len(groups)) == 1
    places, meant = np.flatnonzero(lone[rows]), np.arange(len(groups))
    own, folded = rows[places], groups["pid"].str.to_lowercase()
    for step in (1, -1):
        beside = rows[np.clip(places + step, 0, len(rows) - 1)]
        slipped = ~lone[beside] & folded.gather(own).eq_missing(folded.gather(beside)).to_numpy()
        meant[own[slipped]] = beside[slipped]
    mended = groups.with_columns(pl.col("pid", "title").gather(meant))
    if count := int((mended["pid"] != groups["pid"]).sum()):
        entries.notes.append(f"a title differs only in case from its neighbour's in {counted(count, 'row')}: joined")
    return mended


def _arrange(entries: Entries, groups: pl.DataFrame) -> None:
    """From the rows' groups, of which a playlist has one for each spelling of its id, to playlists in order."""
    facts = [pl.col("title", "followers", "row").first(ignore_nulls=True), pl.col("modified_at").cast(pl.Int64).max()]
    entries.playlists = groups.sort("row").group_by("pid", maintain_order=True).agg(facts)
    numbers = groups["pid"].replace_strict(entries.playlists["pid"], pl.int_range(len(entries.playlists), eager=True))
    columns = entries.columns
    columns["playlist"] = numbers.to_numpy().astype(np.int32)[columns["playlist"]]
    within = None
    if "position" in columns:
        _settle_repeats(entries)
        within, entries.ordered_by = columns.pop("position"), "position"
    else:
        _note_scattered_titles(entries)
        if "added_at" in columns and (columns["added_at"] != ordering.NO_NUMBER).any():
            within, entries.ordered_by = ordering.dates_to_sort_by(columns["playlist"], columns["added_at"]), "added_at"
    for name in (*FIGURES, *["row"] * (not entries.layout.partial)):
        columns.pop(name, None)
    entries.keep(ordering.order_of(ordering.sort_keys(columns["playlist"], within)))


def _settle_repeats(entries: Entries) -> None:
    layout, columns = entries.layout, entries.columns
    # Rows without a track need no position.
    placed = entries.are_tracks[columns["track"]]
    by_title = layout.by_title and layout.has("playlist", "title")
    found = ordering.repeats(columns["playlist"], columns["position"], columns["track"], placed, by_title)
    if found is None:
        return
    if len(found.unexplained):
        _check_ties(entries, found.unexplained)
    if len(found.restarted):
        _split_playlists(entries, found.restarted, found.runs)
    if len(found.copies):
        entries.left_out["repeated row"] = len(found.copies)
        entries.keep(np.delete(np.arange(len(placed)), found.copies))


def _check_ties(entries: Entries, unexplained: Ints) -> None:
    layout, columns = entries.layout, entries.columns
    row, playlist, position = (int(columns[name][unexplained[0]]) for name in ("row", "playlist", "position"))
    fault = f"row {row}: the playlist {entries.playlists['pid'][playlist]!r} has the position {position} twice"
    if "position" not in layout.named:
        raise InputError(
            f"{entries.faults.label}, {fault}. If those are different playlists, set "
            f"{setting('columns.playlist', 'HEADER')} or columns.user to what tells them apart. If the column "
            "is no position, set columns.position to none; to let the rows' order settle ties, set it to "
            f"{layout.header_of('position')}"
        )
    entries.notes.append(f"the rows' order settles {counted(len(unexplained), 'tie')} of position ({fault})")


def _split_playlists(entries: Entries, restarted: Ints, runs: Ints) -> None:
    columns = entries.columns
    firsts = restarted[np.unique(runs, return_index=True)[1]]
    number = pl.int_range(2, pl.len() + 2).over("pid")
    later = entries.playlists[columns["playlist"][firsts]].select("title", pid=identities.numbered(number))
    later = later.with_columns(row=columns["row"][firsts])
    columns["playlist"][restarted] = len(entries.playlists) + runs
    playlists_by_row = pl.concat([entries.playlists, later], how="diagonal_relaxed").with_row_index().sort("row")
    columns["playlist"] = np.argsort(playlists_by_row["index"].to_numpy()).astype(np.int32)[columns["playlist"]]
    entries.playlists = playlists_by_row.drop("index")
    for name in filter(columns.__contains__, FIGURES):
        largest = np.full(len(entries.playlists), ordering.NO_NUMBER)
        np.maximum.at(largest, columns["playlist"], columns[name])
        entries.playlists = entries.playlists.with_columns(pl.Series(name, largest).replace(ordering.NO_NUMBER, None))
    entries.notes.append(f"the position starts again under a known title in {counted(len(later), 'playlist')}")


def _note_scattered_titles(entries: Entries) -> None:
    playlists = entries.columns["playlist"]
    if entries.layout.by_title and np.count_nonzero(playlists[1:] != playlists[:-1]) >= len(entries.playlists):
        remedy = setting("columns.playlist", "HEADER")
        entries.notes.append(
            f"rows with one title count as one playlist, though others lie between; if that is wrong, set {remedy}"
        )

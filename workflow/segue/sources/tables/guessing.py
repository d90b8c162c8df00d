"""Finding a table's layout. A header gives a guess, and the values of the first rows check it."""

import re
from collections.abc import Sequence

import polars as pl

from segue.sources.keys import BARE_ID, link_pattern
from segue.sources.tables import columns as usual
from segue.sources.tables import counts
from segue.sources.tables.clashes import TOLERATED_SHARE, clashing
from segue.sources.tables.dates import AmbiguousDatesError, Dates
from segue.sources.tables.header import column_key
from segue.sources.tables.layout import TableLayout
from segue.sources.tables.lists import list_separators
from segue.sources.tables.settings import UNREAD, ReadSettings
from segue.sources.tables.table import Table

ID_WORD = re.compile(r"(?:\b|_)(?:ur[il]|id|link|spotify)(?:\b|_)", re.I | re.ASCII)
NOT_OF_TRACKS = re.compile("album|artist|playlist|user|owner", re.I)
# Ids have no spaces, and are no words with a capital or in another script.
LIKE_A_NAME = r"\s|^\p{Lu}\p{Ll}{2,}$|[^\x00-\x7f]"
# Titles are often one word in lower case. A hash in hexadecimal has no letter past f.
LIKE_A_TITLE = rf"{LIKE_A_NAME}|^[a-z]*[g-z][a-z]{{2,}}$"
TRACK_NUMBER = r"^\d{1,3}(?:[/.]\d+)?$"
# A playlist has nearly as many names as tracks, though some of its songs may be namesakes.
LEAST_NAMES_PER_TRACK = 0.7
# Fewer songs that several playlists hold tell nothing about a column.
FEWEST_SHARED_SONGS = 3
# Exportify's headers get translated, but its columns stay in place: that of an id, and that of its name.
EXPORTIFY_PLACES = {"artist": (2, 3), "album": (4, 5)}


def known_headers(settings: ReadSettings) -> dict[str, Sequence[str]]:
    """All that marks a row as the header."""
    named = [name for _, name in settings.columns if name and name != UNREAD]
    return {**usual.COLUMNS, "either": usual.EITHER_NAME, "named": named}


def guess_layout(table: Table, settings: ReadSettings, partial: bool) -> TableLayout:
    layout = TableLayout(table, settings, partial)
    _follow_settings(layout)
    _follow_headers(layout)
    _find_links(layout)
    _find_exportifys_names(layout)
    _find_lists(layout)
    _find_plain_id(layout)
    _tell_ids_from_names(layout)
    _tell_titles_from_track_names(layout)
    _check_track_ids(layout)
    _tell_namesakes_apart(layout)
    _find_count(layout)
    _check_dates(layout)
    _check_durations(layout)
    return layout


def _follow_settings(layout: TableLayout) -> None:
    header = layout.table.header
    for column, name in layout.settings.columns:
        if name:
            layout.named.add(column)
            # `track_id` and `Track ID` are told apart by a setting that spells one of them exactly.
            exact = header.names.count(name) == 1
            layout.places |= {column: header.names.index(name)} if exact else header.find({column: [name]})
            if not layout.has(column) and name.lower() != UNREAD:
                raise header.lacks(f"the column {name!r}, which columns.{column} names")


def _follow_headers(layout: TableLayout) -> None:
    header = layout.table.header
    # A corpus knows only a track's first artist.
    for column in filter(layout.is_open, (each for each in usual.COLUMNS if layout.partial or each != "second_artist")):
        layout.offer(column, layout.free(usual.COLUMNS[column]))
        if layout.has(column) and header.keys.count(column_key(layout.header_of(column))) > 1:
            if column not in ("duration", *usual.DATES):
                raise header.doubles(layout.header_of(column))
            layout.pass_over(column)


def _find_links(layout: TableLayout) -> None:
    """Spotify's links say what they are under any header, and so do its bare ids under one that speaks of ids."""
    names = layout.table.header.names

    def holds(place: int, pattern: str) -> bool:
        found = layout.texts(place).str.contains(pattern)
        return found.any() if ID_WORD.search(names[place]) else found.sum() > len(found) / 2

    if "track" in layout.named:
        return
    if layout.has("track") and holds(layout.places["track"], link_pattern("playlist")):
        layout.offer("playlist", [layout.places.pop("track")])
    guessed, vague = layout.places.get("track"), layout.is_headed("track", usual.VAGUE_TRACKS)
    if guessed is not None and (holds(guessed, f"{link_pattern('track')}|{BARE_ID}") or not (vague or layout.partial)):
        return
    found = [place for place in layout.free() if holds(place, link_pattern("track"))]
    if guessed is None or vague:
        of_ids = [place for place in layout.free() if ID_WORD.search(names[place])]
        of_tracks = [place for place in of_ids if not NOT_OF_TRACKS.search(names[place])]
        found += [place for place in of_tracks if holds(place, BARE_ID) and not _groups_rows(layout.texts(place))]
    if found:
        layout.places["track"] = found[0]
        if guessed is not None and vague and not layout.texts(guessed).str.contains(TRACK_NUMBER).all():
            layout.offer("track_name", [guessed])


def _find_exportifys_names(layout: TableLayout) -> None:
    for kind, (ids, name) in EXPORTIFY_PLACES.items():
        in_place = layout.places.get("track") == 0 and name in layout.free()
        if in_place and layout.texts(ids).str.starts_with(f"spotify:{kind}:").any():
            if not layout.texts(name).str.starts_with("spotify:").any():
                layout.offer(f"{kind}_name", [name])
            if 1 in layout.free() and not layout.free(usual.EITHER_NAME):
                layout.offer("track_name", [1])


def _find_lists(layout: TableLayout) -> None:
    main = "track" if layout.has("track") else "track_name"
    if not layout.has(main):
        return
    keys = [layout.places[key] for key in ("user", "playlist", "title") if layout.has(key)]
    if not layout.has("playlist", "title"):
        keys += layout.free(["id", *usual.EITHER_NAME])
    one_row_each = bool(keys) and not pl.DataFrame([layout.sample[key] for key in set(keys)]).is_duplicated().any()
    plural = column_key(layout.header_of(main)) in map(column_key, usual.PLURAL_TRACKS + usual.PLURAL_NAMES)
    may_be_names = (main == "track_name" or layout.is_headed(main, usual.VAGUE_TRACKS)) and not (
        plural and one_row_each
    )
    place = layout.places[main]
    layout.separators = list_separators(layout.sample[place], one_row_each and not may_be_names, may_be_names)
    # A number under `tracks` may be how many the playlist has.
    if layout.separators is None and layout.is_headed("track", ("tracks", "songs", "items")):
        cells = layout.texts(place)
        if cells.str.contains(r"^\d+$").all() and (one_row_each or layout.has("track_name") or _groups_rows(cells)):
            layout.pass_over("track")
            layout.offer("track", layout.free(usual.COLUMNS["track"]))


def _find_plain_id(layout: TableLayout) -> None:
    """`id` is the playlist's if a row is a playlist, or if it stays the same for as long as the title does."""
    if not (plain := layout.free(["id"])):
        return
    ids = layout.sample[plain[0]]
    titles = layout.free(usual.EITHER_NAME) + [layout.places[key] for key in ("title",) if layout.has(key)]
    one_title = [pl.DataFrame([ids, layout.sample[title]]).n_unique() == ids.n_unique() for title in titles]
    only_titles = bool(titles) and not layout.has("track", "track_name", "artist_name")
    if layout.separators is not None or only_titles or (_groups_rows(ids) and (any(one_title) or not titles)):
        layout.offer("playlist", plain)


def _tell_ids_from_names(layout: TableLayout) -> None:
    if layout.is_headed("track", usual.VAGUE_TRACKS) and layout.is_open("track_name"):
        tracks = layout.sampled_entries().get_column("track", default=pl.Series(dtype=pl.String))
        if tracks.str.contains(LIKE_A_NAME if layout.has("artist_name") else r"\s").any():
            layout.places["track_name"] = layout.places.pop("track")
    beside_ids = layout.free(("song", "track"))
    layout.offer("track_name", [place for place in beside_ids if layout.texts(place).str.contains(LIKE_A_NAME).any()])
    layout.by_title = not layout.has("playlist")
    if layout.playlist_may_be_titles:
        layout.by_title = layout.texts(layout.places["playlist"]).str.contains(LIKE_A_TITLE).any()
        # A column of its own, if there is one, is the better title.
        if layout.by_title and not any(_is_one_a_playlist(layout, p) for p in layout.free(usual.EITHER_NAME)):
            layout.offer("title", [layout.places["playlist"]])


def _tell_titles_from_track_names(layout: TableLayout) -> None:
    header = layout.table.header
    free = [place for place in layout.free(usual.EITHER_NAME) if layout.sample[place].dtype == pl.String]
    if doubled := [place for place in free if header.keys.count(header.keys[place]) > 1]:
        raise header.doubles(header.names[doubled[0]])
    # Of two, the one with more distinct values is the likelier to be the tracks'.
    for place in sorted(free, key=lambda place: -layout.sample[place].n_unique()):
        if layout.is_open("track_name") and layout.separators is None and _names_tracks(layout, place):
            layout.places["track_name"] = place
    layout.offer("title", [place for place in free if place in layout.free()])


def _is_one_a_playlist(layout: TableLayout, place: int) -> bool:
    """Whether the column has one value in each playlist, though some playlist has several rows."""
    rows = layout.sampled_entries(vague=place)
    return "vague" in rows and rows.select("list", "vague").n_unique() == rows["list"].n_unique() < len(rows)


def _names_tracks(layout: TableLayout, place: int) -> bool:
    rows = layout.sampled_entries(vague=place).drop_nulls("vague")
    lists, names = rows["list"].n_unique(), rows.select("list", "vague").n_unique()
    if "track" not in rows:
        return layout.has("artist_name") or (layout.has("playlist", "title") and names > lists)
    tracks = rows.select("list", "track").n_unique()
    if tracks == lists:
        return layout.has("title") or (layout.partial and not layout.has("playlist"))
    return names > lists and names >= LEAST_NAMES_PER_TRACK * tracks


def _check_track_ids(layout: TableLayout) -> None:
    """Where they are no ids, and it is certain what they are instead, tracks go by their names."""
    if "track" in layout.named or not (fact := layout.witness):
        return
    rows = layout.sampled_entries()
    if not {"track", fact} <= set(rows.columns):
        return
    rows = rows.drop_nulls(["track", fact]).with_columns(key="track", first=pl.first(fact).over("track"))
    clash = len(clashing(rows, fact)) > TOLERATED_SHARE * rows["track"].n_unique()
    vague, numbers = layout.is_headed("track", usual.VAGUE_TRACKS), rows["track"].str.contains(TRACK_NUMBER).all()
    if fact == "track_name":
        # In a single playlist no number comes twice, so nothing can clash.
        single = layout.partial and rows["list"].n_unique() == 1 and layout.has("artist_name")
        if (clash and (vague or counts.numbers_rows(rows, "track"))) or (vague and numbers and single):
            layout.pass_over("track")
    elif clash and rows["track"].str.contains(r"^\D+$" if vague else LIKE_A_NAME).any() and layout.has("artist_name"):
        layout.offer("track_name", [layout.places.pop("track")])


def _tell_namesakes_apart(layout: TableLayout) -> None:
    """Where only titles name the playlists, look further: for a row each, or an owner."""
    if layout.by_title and layout.separators is not None and "playlist" not in layout.named:
        rows = layout.sampled_entries()
        layout.by_row = rows["row"].is_duplicated().sum() > len(rows) / 2
    if not (layout.by_title and layout.has("playlist", "title")):
        return
    # Without an artist beside it, a creator that changes from row to row is the track's.
    owners = layout.free(usual.VAGUE_OWNERS)
    layout.offer("user", [place for place in owners if layout.has("artist_name") or _groups_rows(layout.texts(place))])


def _find_count(layout: TableLayout) -> None:
    """A column such as `#` or `rank` is the position if its values show that, and tell more than the rows' order."""
    if layout.separators is not None or not layout.has("playlist", "title") or not layout.is_open("position"):
        return
    for place in [*layout.free(usual.VAGUE_POSITIONS), *layout.passed_over]:
        rows = layout.sampled_entries(count=place)
        if "count" in rows and ((layout.by_title and counts.rises_from_each_start(rows)) or counts.reorders(rows)):
            layout.offer("position", [place])


def _check_dates(layout: TableLayout) -> None:
    if layout.partial and not layout.has("playlist", "title"):
        # A single playlist keeps its own order, whatever its dates.
        for column in set(filter(layout.has, usual.DATES)) - layout.named:
            layout.pass_over(column)
    while layout.is_headed("added_at", usual.VAGUE_DATES) and not _dates_entries(layout):
        layout.pass_over("added_at")
        layout.offer("added_at", layout.free(usual.VAGUE_DATES))


def _dates_entries(layout: TableLayout) -> bool:
    rows = layout.sampled_entries()
    if "added_at" not in rows:
        return False
    rows = rows.drop_nulls("added_at")
    some = rows["added_at"].head(100)
    try:
        if Dates("", "", layout.settings.date_format, lambda: [some]).read(some).count() < max(1, len(some) / 2):
            return False
    except AmbiguousDatesError:
        pass
    if layout.is_headed("added_at", ["created_at"]) and _is_one_a_playlist(layout, layout.places["added_at"]):
        return False
    # A date that a song has in every playlist is its release date.
    return _share_kept_by_songs(rows, "added_at") != 1


def _check_durations(layout: TableLayout) -> None:
    """A playlist's total or length is no track's duration, and neither is the time of day at which it was played."""
    keys = layout.table.header.keys
    layout.offer("duration", [place for place in layout.passed_over if keys[place] == "time"])
    if layout.has("duration") and "duration" not in layout.named:
        rows, place = layout.sampled_entries(), layout.places["duration"]
        if "duration" not in rows or not rows["duration"].count():
            return
        totals = _is_one_a_playlist(layout, place) and rows["duration"].n_unique() > 1
        kept = _share_kept_by_songs(rows.drop_nulls("duration"), "duration")
        if totals or (kept is not None and kept < 1 / 2):
            layout.pass_over("duration")


def _share_kept_by_songs(rows: pl.DataFrame, column: str) -> float | None:
    """Of the songs that several playlists hold, the share that has one value in all of them."""
    shared = rows.group_by("recording").agg(pl.n_unique("list", column)).filter(pl.col("list") > 1)
    return len(shared.filter(pl.col(column) == 1)) / len(shared) if len(shared) >= FEWEST_SHARED_SONGS else None


def _groups_rows(cells: pl.Series) -> bool:
    """Whether a value mostly stays the same from row to row, as a playlist's id does."""
    return len(cells) > 1 and len(cells.rle()) <= len(cells) * 2 / 3

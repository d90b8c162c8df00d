"""What makes two rows the same playlist or the same track, and the checks that it does."""

import polars as pl

from segue.errors import InputError
from segue.sources.keys import BARE_ID, link_pattern
from segue.sources.tables import columns as usual
from segue.sources.tables.cells import ROUNDED, plain_ids, plain_names
from segue.sources.tables.clashes import TOLERATED_SHARE, clashing
from segue.sources.tables.layout import TableLayout
from segue.sources.tables.settings import setting

# Parts the pieces of a key.
JOINT = "\x1f"


def playlist_key(rows: pl.DataFrame, layout: TableLayout) -> pl.Expr:
    """Each owner's rows are kept apart until all rows are known."""
    if layout.by_row:
        return pl.col("row").cast(pl.String)
    name = next((column for column in ("playlist", "title") if column in rows), None)
    if name is None:
        return pl.repeat("", pl.len())
    key = pl.col(name).fill_null("")
    return pl.concat_str(pl.col("user").fill_null(""), key, separator=JOINT) if "user" in rows else key


def track_key(rows: pl.DataFrame, partial: bool) -> pl.Expr:
    """The id, or else the names. A corpus with ids has no use for a row without one."""
    keys = [pl.col("track")] if "track" in rows else []
    if "track_name" in rows and (partial or not keys):
        parts = ["artist_name", "track_name", *["album_name"] * partial]
        names = [pl.col(part).fill_null("") for part in parts if part in rows]
        keys.append(pl.concat_str(pl.lit(""), *names, separator=JOINT) if partial else named_ids(rows))
    return pl.coalesce(*keys, pl.repeat("", pl.len()))


def named_ids(rows: pl.DataFrame) -> pl.Expr:
    """An id for a track that has only a name."""
    parts = [column for column in ("artist_name", "track_name") if column in rows]
    return pl.when(pl.col("track_name").is_not_null()).then(pl.concat_str(parts, separator=" - ", ignore_nulls=True))


def playlist_ids(groups: pl.DataFrame, layout: TableLayout) -> pl.Series:
    if not layout.has("playlist", "title"):
        return (groups["row"].rank("ordinal") - 1).cast(pl.String)
    groups = groups.with_columns(pid=_owned_ids(groups, layout))
    if not layout.by_row:
        return groups["pid"]
    return groups.select(numbered(pl.col("row").rank("ordinal").over("pid"))).to_series()


def numbered(number: pl.Expr) -> pl.Expr:
    """The id of the first, second or later playlist that has one `pid`."""
    return pl.when(number > 1).then(pl.format("{} (#{})", "pid", number)).otherwise("pid")


def _owned_ids(groups: pl.DataFrame, layout: TableLayout) -> pl.Series:
    """The id of each owner's playlist. It names the owner where the playlist's own id or title is not enough."""
    names = groups["playlist" if layout.has("playlist") else "title"].fill_null("")
    names = plain_names(names) if layout.by_title else checked_ids(groups, "playlist", layout)
    groups = groups.with_columns(pid=names, user=plain_ids(groups["user"]))
    owned = groups.select(pl.concat_str("user", "pid", separator=" / ", ignore_nulls=True)).to_series()
    if not layout.has("playlist"):
        return owned
    shared = (
        groups.drop_nulls("user").unique(["user", "pid"], maintain_order=True).filter(pl.col("pid").is_duplicated())
    )
    # Spotify's ids belong to no one user, and several may add to a playlist.
    if not len(shared) or names.str.contains(f"{link_pattern('playlist')}|{BARE_ID}").all():
        return names
    retitled = shared.drop_nulls("title").select((pl.col("title").n_unique().over("pid") > 1).mean()).item() or 0
    if layout.by_title or "user" in layout.named or layout.is_headed("user", usual.OWNERS) or retitled > 1 / 2:
        return owned
    first, second = shared.filter(pid=shared["pid"][0]).sort("row").head(2).iter_rows(named=True)
    raise InputError(
        f"{layout.table.header.label}, row {second['row']}: the playlist {first['pid']!r} has two owners, "
        f"{first['user']!r} and {second['user']!r}. If each has a playlist of that id, set "
        f"{setting('columns.user', layout.header_of('user'))}; if they share one, set it to none"
    )


def checked_ids(rows: pl.DataFrame, column: str, layout: TableLayout) -> pl.Series:
    if len(rounded := rows.filter(pl.col(column).str.contains(ROUNDED)).sort("row")):
        raise InputError(
            f"{layout.table.header.label}, row {rounded['row'][0]}: the {column} {rounded[column][0]!r} is an id that "
            "lost its last digits as a number. Export the table again with that column as text"
        )
    return plain_ids(rows[column])


def check_titles(changes: pl.DataFrame | None, layout: TableLayout) -> list[str]:
    """Notes on the playlists whose title changes."""
    if changes is None:
        return []
    row, first, other = changes.select("row", "first", "title").row(0)
    if layout.is_headed("title", usual.EITHER_NAME):
        header = layout.header_of("title")
        raise InputError(
            f"{layout.table.header.label}, row {row}: the title {other!r} is its playlist's second. If those are track "
            f"names, set {setting('columns.track_name', header)}; if playlists get renamed, set columns.title "
            f"to {header}"
        )
    example = f"row {row} has {other!r} after {first!r}"
    return [f"the first title counts for the {changes['key'].n_unique():,} playlists that have several ({example})"]


def check_songs(changes: pl.DataFrame | None, tracks: int, layout: TableLayout) -> list[str]:
    """Notes on the few ids that stand for different songs. Many such ids are refused."""
    fact = layout.witness or "track_name"
    if changes is None or not len(
        found := clashing(changes.remove(pl.col("key").str.starts_with(JOINT) | (pl.col("key") == "")), fact)
    ):
        return []
    row, key, first, other = found.select("row", "key", "first", fact).row(0)
    clash = f"the track id {key!r} stands for {first!r} and for {other!r} under {layout.header_of(fact)!r}"
    trusted = "track" in layout.named or found["key"].str.contains(link_pattern("track")).all()
    if trusted or len(found) <= TOLERATED_SHARE * tracks:
        return [f"the first name counts for the {len(found):,} track ids that have several (in row {row}, {clash})"]
    header = layout.header_of("track")
    remedy = f"To tell tracks apart by their names, set {setting('columns.track', 'none')}"
    if fact != "track_name":
        remedy = f"If another column has the ids, set {setting('columns.track', 'HEADER')}"
    raise InputError(
        f"{layout.table.header.label}, row {row}: {clash}, and {len(found):,} of {tracks:,} ids are like that. "
        f"{remedy}; to trust these ids, set it to {header}"
    )

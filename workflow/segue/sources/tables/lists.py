"""Cells that hold lists: Parquet's, and those that Python, JSON, R, Postgres or a person wrote as text."""

import ast
import json
from typing import Any

import polars as pl

from segue.sources.keys import link_pattern
from segue.sources.tables.cells import as_text

QUOTED = r"""'(?:[^'\\]|\\.)*'|"(?:[^"\\]|\\.)*\""""
BRACKETED = r"(?s)^(?:\[.*\]|\{.*\}|c?\(.*\))$"
ID = r"[\w:./?=&-]+"
# No id looks like this. An id may be `{a-guid}`, and a name `(Nice Dream)`.
SURELY_A_LIST = (
    r"""(?s)^(?:c?[\[({]\s*(?:[ub]?['"{]|np\.).*[\])}]"""
    rf"|\[\s*(?:{ID}[,\s]*)*\]|(?:\{{|c?\(){ID}(?:,\s*{ID})+[)}}])$"
)
OF_QUOTED = r"""^(?:c?[\[({]\s*)?(?:(?:None|null|nan),\s*)*[ub]?['"]"""
OF_RECORDS = r"^\[\s*\{"
WRAPPED = r"(?s)^(?:(?:array|tensor)\(\[(.*)\](?:,\s*dtype=.*)?|(?:WrappedArray|ArraySeq|ArrayBuffer|[Ll]ist)\((.*))\)$"
TWO_LINKS = f"(?s){link_pattern('track')}.*{link_pattern('track')}"
# The first is the least likely to stand within a name.
LIST_SEPARATORS = "|;\n, "


def unwrapped(cells: pl.Expr) -> pl.Expr:
    """`array([1, 2])` and `WrappedArray(1, 2)`, as NumPy and Spark print a list, become `[1, 2]`."""
    return cells.str.replace(WRAPPED, "[${1}${2}]")


def items(cells: pl.Series, separators: str = "") -> pl.Series:
    """Each cell as a list. Commas part the items between brackets, and `separators` part them anywhere."""
    if isinstance(cells.dtype, pl.Array):
        return cells.arr.to_list()
    if isinstance(cells.dtype, pl.List):
        return cells
    if cells.dtype != pl.String:
        return cells.to_frame().select(pl.concat_list(pl.all())).to_series()
    if cells.str.contains(OF_RECORDS).any():
        return _record_lists(cells)
    # NumPy 2 writes a number in a list as np.int64(7).
    text = unwrapped(pl.first()).str.replace_all(rf"np\.\w+\(({QUOTED}|[^()]*)\)", "$1")
    inner = text.str.replace(r"(?s)^c?[\[({](.*)[\])}]$", "$1")
    marks = "".join(f"\\x{ord(mark):02x}" for mark in separators)
    lists = (
        pl.when(
            text.str.contains(OF_QUOTED)
            & (text.str.contains(BRACKETED) | text.str.contains(f"^(?:(?:{QUOTED})[,;\\s]*)+$"))
        )
        .then(inner.str.extract_all(rf"{QUOTED}|None|null|nan|[0-9]+").list.eval(_unquoted(pl.element())))
        .when(text.str.contains(r"^\[[0-9.\s]*\]$"))
        .then(inner.str.extract_all(r"\S+"))
        .when(text.str.contains(BRACKETED))
        .then(
            inner.str.extract_all(rf'\s*"(?:[^"\\]|\\.)*"|[^,{marks}]+').list.eval(pl.element().str.strip_chars(' "'))
        )
        .otherwise(text.str.extract_all(f"[^{marks}]+" if marks else "(?s).+"))
    )
    return cells.to_frame().select(lists.alias(cells.name)).to_series()


def first_items(cells: pl.Series) -> pl.Series:
    """Of a track's several artists, the first. A cell that holds no list stays as it is."""
    if cells.dtype.is_nested():
        firsts = items(cells).list.first() if cells.dtype != pl.Struct else cells
        if isinstance(firsts.dtype, pl.Struct):
            fields = firsts.struct.fields
            firsts = (
                firsts.struct.field("name" if "name" in fields else fields[0])
                if fields
                else pl.Series([None] * len(cells))
            )
        return as_text(firsts).alias(cells.name)
    if not cells.str.starts_with("[").any():
        return cells
    listed = cells.str.contains(r"""^\[\s*(?:(?:u?['"]|\{).*)?\]$""")
    return first_items(items(cells.set(~listed.fill_null(True), None))).zip_with(listed, cells)


def list_separators(cells: pl.Series, expected: bool, may_be_names: bool) -> str | None:
    """What parts the items if the cells are lists, which is nothing if all have brackets; or else None.

    Lists are `expected` where each playlist has one row, unless the cells may be names.
    """
    if cells.dtype.is_nested():
        return ""
    cells = cells.drop_nulls().to_frame().select(unwrapped(pl.first())).to_series()
    sure = cells.str.contains(SURELY_A_LIST)
    if sure.any() and (not may_be_names or cells.str.contains(BRACKETED).all()):
        return ""
    if cells.str.contains(TWO_LINKS).any():
        return LIST_SEPARATORS
    for mark in LIST_SEPARATORS:
        counts = cells.str.count_matches(mark, literal=True)
        if not counts.sum() or cells.str.contains("^[0-9]+(?:,0+)?$").all():
            continue
        if not expected and cells.str.contains("^[0-9]{1,3}(?:[, ][0-9]{3})*$").all():
            # A spreadsheet grouped the digits of these ids.
            continue
        item = r"[\w:./-]*[0-9][\w:./-]*" if may_be_names or mark == " " else ID
        if expected and mark == " " and not cells.str.contains(r"\p{Lu}").any():
            item = ID
        of_ids = cells.str.contains(rf"^{item}(?: ?\x{ord(mark):02x} ?{item})*\x{ord(mark):02x}?$").all()
        # An id made of parts, such as `artist|song`, always has as many.
        if (of_ids and (expected or counts.n_unique() > 1)) or (expected and mark != " "):
            return mark
    return None


def _records(cell: str | None) -> list[dict[str, str | None]] | None:
    """A list of tracks with their facts, as pandas or JSON wrote it. None if it is not whole."""
    for parse in (json.loads, ast.literal_eval):
        try:
            return list(map(_facts, parse(cell or "[]")))
        except ValueError, SyntaxError, TypeError, AttributeError, RecursionError, MemoryError:
            continue
    return None


def _facts(record: dict[str, Any]) -> dict[str, str | None]:
    """Spotify's API puts a track's record within the entry's, and an artist's or album's within that."""
    if isinstance(record.get("track"), dict):
        record = record | record["track"] | {"track": None}
    firsts = {key: next(iter(value), None) if isinstance(value, list) else value for key, value in record.items()}
    names = {key: value.get("name") if isinstance(value, dict) else value for key, value in firsts.items()}
    return {key: str(value) for key, value in names.items() if value is not None}


def _record_lists(cells: pl.Series) -> pl.Series:
    lists = list(map(_records, cells))
    keys = dict.fromkeys((key for records in lists for record in records or () for key in record), pl.String)
    return pl.Series(cells.name, lists, pl.List(pl.Struct(keys or {"name": pl.String})))


def _unquoted(literal: pl.Expr) -> pl.Expr:
    inner = literal.str.slice(1).str.head(-1)
    decoded = pl.format('["{}"]', inner).str.json_path_match("$[0]")
    unescaped = decoded.fill_null(inner.str.replace_all(r"\\(.)", "$1"))
    plain = pl.when(literal.str.contains("^[0-9]")).then(literal)
    return pl.when(literal.str.contains("^['\"]")).then(unescaped).otherwise(plain)

"""Single cells: every type as text, and text as ids, whole numbers and durations."""

import re

import polars as pl

from segue.data.ids import HEX_MARK

NO_VALUE = ["na", "n/a", "#n/a", "<na>", "nan", "nat", "null", "none", "undefined", "-", r"\n", "#name?", "#ref!"]
NO_VALUE_SPELLINGS = [*{spell(word) for word in NO_VALUE for spell in (str.lower, str.upper, str.title)}, "NaN", "NaT"]
UNPRINTABLE = "[\x00-\x08\x0e-\x1f\ufffd]"
WHOLE_AS_FLOAT = r"^(0|-?[1-9][0-9]*)(?:\.0*|,0+)$"
# The two ways to keep a cell as text in a spreadsheet: '-abc, as segue's own downloads have it, and ="007".
KEPT_AS_TEXT = r"""^'([=+@-].*)$|^="(.*)"$"""
# As a spreadsheet or a float shortens a long number.
ROUNDED = r"^[0-9](?:[.,][0-9]+)?[eE]\+[0-9]+$"
GROUPED = r"^[0-9]{1,3}(?:[,.'\s\u2019][0-9]{3})+$"
# Songs last from half a minute to under three hours, which tells seconds from milliseconds.
FEWEST_SECONDS, MOST_SECONDS = 30, 10_000
# Such as `3m 42s`, `3 min 42 sec` or ISO 8601's `PT3M42S`.
MINUTES_AND_SECONDS = r"(?i)^(?:PT)?(\d+) ?m[a-z]* ?(\d\d?(?:\.\d+)?) ?s[a-z]*$"
LONGEST_DURATION = 24 * 3600 * 1000


def as_text(cells: pl.Series) -> pl.Series:
    """Trimmed, and null where empty."""
    if cells.dtype.is_integer():
        return cells.cast(pl.String)
    if cells.dtype.is_float():
        # A column of whole numbers turns to floats in pandas once a cell is empty.
        exact = cells.abs() < (2**24 if cells.dtype == pl.Float32 else 2**53)
        text = cells.fill_nan(None).cast(pl.String).str.strip_suffix(".0")
        return (
            text if exact.all() else text.zip_with(exact | cells.is_nan(), cells.map_elements("{:e}".format, pl.String))
        )
    if cells.dtype == pl.Duration:
        return cells.dt.total_milliseconds().cast(pl.String)
    if cells.dtype == pl.Binary:
        cells = _binary_as_text(cells).alias(cells.name)
    elif cells.dtype == pl.Object:
        cells = pl.Series(cells.name, [None if cell is None else str(cell) for cell in cells], pl.String)
    text = cells.cast(pl.String).str.strip_chars()
    return text.replace("", None) if (text == "").any() else text


def present(cells: pl.Expr) -> pl.Expr:
    """Null where a program wrote its word for no value. Not for names: NA and None are bands."""
    return pl.when(~cells.is_in(NO_VALUE_SPELLINGS)).then(cells)


def plain_names(names: pl.Series) -> pl.Series:
    """Without the differences that no one sees: macOS stores accents apart, and web pages have no-break spaces."""
    return _unguarded(names).str.normalize("NFC").str.replace_all("\xa0", " ", literal=True)


def plain_ids(ids: pl.Series) -> pl.Series:
    """`12.0` is the id 12, unless `12.1` or the like shows that these ids have such parts."""
    ids = _unguarded(ids)
    whole = ids.str.replace(WHOLE_AS_FLOAT, "$1")
    return ids if whole.str.contains(r"^-?[0-9]+[.,][0-9]+$").any() else whole


def whole_numbers(cells: pl.Series, grouped: bool = False) -> pl.Series:
    """Null where a cell is none. `1.000` may be one or a thousand, so it is none even where digits may be grouped."""
    numbers = cells.cast(pl.Int64, strict=False)
    if numbers.null_count() == cells.null_count():
        return numbers
    text = cells.str.replace(r"[.,]0{0,2}$", "")
    if grouped:
        text = text.str.replace_all(r"\D", "").zip_with(text.str.contains(GROUPED) & ~text.str.ends_with(".000"), text)
    return text.cast(pl.Int64, strict=False)


def milliseconds(cells: pl.Series, header: str) -> pl.Series:
    """From `3:42`, or from numbers whose unit the header or their size tells. Null where neither does."""
    cells = cells.str.strip_prefix("0 days ").str.replace(r"^PT(\d+M)$", "${1}0S").str.replace(r"^PT([\d.]+S)$", "0M$1")
    cells = cells.str.replace(MINUTES_AND_SECONDS, "${1}:${2}")
    header += cells.str.extract("([a-z]+)$").drop_nulls().head(1).str.join().item()
    cells = cells.str.replace(r"\s*[a-z]+$", "")
    clock = cells.str.extract_groups(r"^(?:(\d+):)?(\d+):(\d\d?(?:\.\d+)?)$").struct.unnest()
    hours, minutes, seconds = (part.cast(pl.Float64) for part in clock)
    numbers = cells.str.replace(",", ".", literal=True).cast(pl.Float64, strict=False).fill_nan(None)
    if re.search("ms$|milli", header):
        ungrouped = cells.str.replace_all(r"\D", "").cast(pl.Float64, strict=False)
        numbers, unit = ungrouped.zip_with(cells.str.contains(GROUPED), numbers), 1
    elif re.search("min(?:ute)?s?$", header):
        unit = 60_000
    else:
        usual = numbers.to_frame().select(pl.all().median()).item() or 0
        in_seconds = re.search("s$|sec", header) or FEWEST_SECONDS <= usual < MOST_SECONDS
        unit = 1000 if in_seconds else 1 if usual >= MOST_SECONDS else 0
    found = (((hours.fill_null(0) * 60 + minutes) * 60 + seconds) * 1000).fill_null(numbers * unit)
    return found.set(~found.is_between(1, LONGEST_DURATION).fill_null(True), None).round().cast(pl.Int64)


def _unguarded(cells: pl.Series) -> pl.Series:
    return cells.str.replace(KEPT_AS_TEXT, "${1}${2}")


def _binary_as_text(cells: pl.Series) -> pl.Series:
    """Some writers store text as bytes. Other bytes, and text that could be taken for those, become hexadecimal."""
    try:
        text = cells.cast(pl.String)
    except pl.exceptions.ComputeError:
        text = pl.Series([None if cell is None else cell.decode(errors="replace") for cell in cells], dtype=pl.String)
    return (HEX_MARK + cells.bin.encode("hex")).zip_with(text.str.contains(f"^{HEX_MARK}|{UNPRINTABLE}"), text)

"""Dates in any unambiguous spelling, as milliseconds since 1970. One without a zone counts as UTC."""

import re
from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from datetime import date, datetime
from functools import cached_property

import polars as pl
from dateutil import parser

from segue.errors import InputError
from segue.sources.tables.settings import setting

DAY = 86_400_000
EPOCH = date(1970, 1, 1)
EARLIEST, LATEST = ((date(year, 1, 1) - EPOCH).days * DAY for year in (1900, 2100))
# Polars reads these many times faster than the general way does.
ISO_FORMATS = ("%Y-%m-%d", "%Y-%m-%dT%H:%M:%SZ", "%Y-%m-%d %H:%M:%S", "%Y-%m-%dT%H:%M:%S", "%Y-%m-%d %H:%M:%S%.f", "%+")
# Hours ahead of UTC: the zones that mail's dates may name, and Central Europe's.
ZONES = {"EST": -5, "EDT": -4, "CST": -6, "CDT": -5, "MST": -7, "MDT": -6, "PST": -8, "PDT": -7, "CET": 1, "CEST": 2}
TIME = (
    r"(?i)T?(?<hour>[0-9]{1,2}):(?<minute>[0-9]{2})(?::(?<second>[0-9]{2}(?:[.,][0-9]+)?))?\s*(?:(?<half>[ap])\.?m\.?)?"
    rf"\s*(?:Z|UTC|GMT|(?<zone>{'|'.join(ZONES)}))?\s*"
    r"(?:(?<sign>[+-])(?<hours>[0-9]{2}):?(?<minutes>[0-9]{2})?(?: (?-i:[A-Z]{3,4})\b)?)?(?:\s*\(.*\))?"
)
# Such as 20210314T150405Z.
COMPACT = r"^([0-9]{8})[T _]?([0-9]{2})([0-9]{2})([0-9]{2})([^0-9]|$)"
# Either number may be the day. Between full stops, the day always comes first.
DAY_AND_MONTH = r"^([0-9]{1,2})([/. -]) ?([0-9]{1,2})[/. -] ?(?:[0-9]{4}|[0-9]{2})(?:[^0-9]|$)"
# Spreadsheets count days from here. These counts mean the years 1982 to 2064.
SPREADSHEET_EPOCH, SPREADSHEET_DAYS = (date(1899, 12, 30) - EPOCH).days, (30_000, 60_000)
# Seconds since 1970, from 1973 to 2096, in which no count of a finer unit falls.
UNIX_SECONDS = (1e8, 4e9)


class AmbiguousDatesError(InputError):
    pass


@dataclass
class Dates:
    """One column's reader. `cells` gives all of the column, in case its first dates leave the order open."""

    label: str
    column: str
    date_format: str | None
    cells: Callable[[], Iterable[pl.Series]]
    days: dict[str, int | None] = field(default_factory=dict)

    def read(self, cells: pl.Series) -> pl.Series:
        """Null where a cell is no date."""
        if cells.dtype in (pl.Date, pl.Datetime):
            return cells.dt.epoch("ms")
        found = _no_dates(cells)
        for way in (self._as_set, _iso, _counted, self._spelled):
            missing = (found.is_null() & cells.is_not_null()).arg_true()
            if len(missing):
                dates = way(cells.gather(missing) if len(missing) < len(cells) else cells)
                dates = dates.set(~dates.is_between(EARLIEST, LATEST).fill_null(True), None)
                found = found.scatter(missing, dates) if len(missing) < len(cells) else dates.alias(cells.name)
        return found

    def _as_set(self, cells: pl.Series) -> pl.Series:
        try:
            return _formatted(cells, self.date_format) if self.date_format else _no_dates(cells)
        except pl.exceptions.PolarsError as error:
            raise InputError(f"the date_format {self.date_format!r} cannot be used: {error}") from None

    def _spelled(self, cells: pl.Series) -> pl.Series:
        """Days are few, so each goes through dateutil once."""
        cells = cells.str.replace(COMPACT, "${1} ${2}:${3}:${4}${5}")
        days = cells.str.replace(TIME, " ").str.strip_chars(" ,")
        distinct = days.unique().to_list()
        self.days |= {text: self._day(text) for text in distinct if text not in self.days}
        midnights = days.replace_strict(distinct, [self.days[text] for text in distinct], return_dtype=pl.Int64)
        return midnights * DAY + _time_of_day(cells)

    def _day(self, text: str) -> int | None:
        numbers = re.match(DAY_AND_MONTH, text)
        day_first = bool(numbers and (numbers[2] == "." or numbers[1] == numbers[3] or self._day_first))
        try:
            # Two defaults show whether the text has a year of its own.
            found, again = (
                parser.parse(text, default=datetime(year, 1, 1), dayfirst=day_first, ignoretz=True)
                for year in (2000, 2004)
            )
        except ValueError, OverflowError:
            return None
        swapped = numbers and found.day != int(numbers[1 if day_first else 3])
        return None if found != again or swapped or re.fullmatch(r"[\d.,]{,7}", text) else (found.date() - EPOCH).days

    @cached_property
    def _day_first(self) -> bool:
        if self.date_format and "%d" in self.date_format and "%m" in self.date_format:
            return self.date_format.index("%d") < self.date_format.index("%m")
        example = ""
        for cells in self.cells():
            first, second = (cells.str.extract(DAY_AND_MONTH, group).cast(pl.Int8) for group in (1, 3))
            if len(telling := ((first > 12) != (second > 12)).arg_true()):
                return first[telling[0]] > 12
            example = example or cells.filter(first != second).first() or ""  # type: ignore[assignment]
        raise AmbiguousDatesError(
            f"{self.label}: the {self.column} {example!r} may have its day or its month first, and no other date "
            f"tells. Set {setting('date_format', '%d/%m/%Y')} or to %m/%d/%Y, or set "
            f"{setting(f'columns.{self.column}', 'none')}"
        )


def _no_dates(cells: pl.Series) -> pl.Series:
    return pl.Series(cells.name, dtype=pl.Int64).clear(len(cells))


def _formatted(cells: pl.Series, date_format: str) -> pl.Series:
    return cells.str.to_datetime(date_format, time_unit="ms", strict=False).dt.epoch("ms")


def _iso(cells: pl.Series) -> pl.Series:
    fitting = (each for each in ISO_FORMATS if re.match(r"\d{4}-", cells[0]) and _formatted(cells[:1], each).count())
    date_format = next(fitting, None)
    return _formatted(cells, date_format) if date_format else _no_dates(cells)


def _counted(cells: pl.Series) -> pl.Series:
    """From Unix time in any unit, or a spreadsheet's count of days."""
    number = pl.first()
    found = pl.when(number.is_between(*SPREADSHEET_DAYS)).then((number + SPREADSHEET_EPOCH) * DAY)
    units = (
        pl.when((number / per_second).is_between(*UNIX_SECONDS)).then(number / per_second * 1000)
        for per_second in (1, 1e3, 1e6, 1e9)
    )
    numbers = cells.str.replace(",", ".", literal=True).cast(pl.Float64, strict=False).to_frame()
    return numbers.select(pl.coalesce(found, *units).round().cast(pl.Int64)).to_series()


def _time_of_day(cells: pl.Series) -> pl.Series:
    """In milliseconds after midnight in UTC: 0 without a time, and null for an impossible one."""

    def number(part: str) -> pl.Expr:
        return pl.col(part).str.replace(",", ".", literal=True).cast(pl.Float64).fill_null(0)

    half = pl.col("half").str.to_lowercase()
    hour = pl.when(half.is_null()).then(number("hour")).otherwise(number("hour") % 12 + 12 * (half == "p"))
    zone = (number("hours") * 60 + number("minutes")) * pl.when(pl.col("sign") == "-").then(-1).otherwise(1)
    named_zone = pl.col("zone").str.to_uppercase().replace_strict(ZONES, default=0) * 60
    seconds = (hour * 60 + number("minute") - zone - named_zone) * 60 + number("second")
    possible = (hour <= 24) & (number("minute") < 60) & (number("second") < 61)
    parts = cells.str.extract_groups(TIME).struct.unnest()
    return parts.select(pl.when(possible).then(seconds * 1000).round().cast(pl.Int64)).to_series()

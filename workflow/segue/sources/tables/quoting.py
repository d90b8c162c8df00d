"""The ways in which programs quote cells. A row is read in the first way that gives it the header's width."""

import re
from collections.abc import Callable, Iterator
from functools import cache
from itertools import zip_longest
from typing import NamedTuple

import numpy as np

DOUBLED = r'(?:[^"]|"")*+'
# A cell between tabs whose quotes no program needed. Spreadsheets also quote a cell for its comma or semicolon.
NEEDLESSLY_QUOTED = re.compile(rb'"(?<![^\t\n]")[^"\s,;][^"\t\n,;]*"(?![^\t\n])')


class Style(NamedTuple):
    cell: re.Pattern[str]
    unescape: Callable[[str], str]

    def split(self, row: str) -> list[str] | None:
        cells, start = [], 0
        while found := self.cell.match(row, start):
            cells.append(found["bare"] if found["quoted"] is None else self.unescape(found["quoted"]))
            if not found["more"]:
                return cells
            start = found.end()
        return None


class Quoting(NamedTuple):
    """`standard` is RFC 4180 with spaces allowed around quotes. `open` matches a row of it that ends within quotes."""

    standard: Style
    backslashed: Style
    unescaped: Style
    unquoted: Style
    open: re.Pattern[str]

    def readings(self, row: str) -> Iterator[list[str] | None]:
        # Cells between tabs are seldom quoted, so a quote there is likelier to be a part of the name.
        bare_tabs = "\t" in row and '"\t"' not in row
        guesses = (self.unquoted, self.unescaped) if bare_tabs else (self.unescaped, self.unquoted)
        styles = (self.backslashed, *guesses) if '\\"' in row else guesses
        return (style.split(row) for style in styles)


@cache
def quoting(separator: str) -> Quoting:
    mark = re.escape(separator)
    bare = rf'(?! *")[^{mark}\n]*'

    def style(quoted: str, unescape: Callable[[str], str], bare: str = bare, after: str = " *") -> Style:
        return Style(re.compile(rf'(?: *+"(?P<quoted>{quoted})"{after}|(?P<bare>{bare}))(?P<more>{mark}|\Z)'), unescape)

    backslashed = style(r'(?:[^"\\]|\\.)*+', lambda cell: re.sub(r'\\(["\\])', r"\1", cell))
    # Where nothing is escaped, a quote closes its cell only if the next quote opens another.
    unescaped = style(".*?", _undoubled_if_all_are, after=rf'(?=\Z|{mark}(?:[^"]*{mark})?"|{mark}[^"]*\Z)')
    # Such as "Weird Al" Yankovic, between tabs.
    unquoted = style(DOUBLED, _undoubled, bare=rf'(?:[^"{mark}]*+"[^"{mark}]*+")++[^"{mark}]*+|{bare}')
    still_open = re.compile(rf'(?:(?: *+"{DOUBLED}" *+|{bare}){mark})*+ *+"{DOUBLED}\Z')
    return Quoting(style(DOUBLED, _undoubled), backslashed, unescaped, unquoted, still_open)


def has_plain_quotes(text: bytes, separator: str) -> bool:
    """Whether all quotes in these lines come in pairs, each around a cell of one line or doubled within one."""
    if b'"' not in text:
        return True
    codes = np.frombuffer(text, np.uint8)
    quotes, line_ends = np.flatnonzero(codes == ord('"')), np.flatnonzero(codes == ord("\n"))
    if (np.searchsorted(quotes, line_ends) % 2).any():
        return False
    # The text ends in a line feed, which so stands before its first character too.
    outside = codes[np.concatenate([quotes[::2] - 1, quotes[1::2] + 1])]
    return bool(np.isin(outside, list(f'{separator}\n"'.encode())).all())


def quotes_only_at_need(lines: list[bytes]) -> bool:
    """Whether a header and its first rows, parted by tabs, show that a cell such as `"Heroes"` has its own quotes."""
    columns = zip_longest(*(line.split(b"\t") for line in lines), fillvalue=b"")
    quoted = ([bool(NEEDLESSLY_QUOTED.match(cell)) for cell in column if cell] for column in columns)
    return not any(flags[0] or sum(flags[1:]) > len(flags[1:]) / 2 for flags in quoted if flags)


def with_own_quotes_escaped(text: bytes) -> bytes:
    return NEEDLESSLY_QUOTED.sub(rb'""\g<0>""', text)


def plain_row(separator: str, width: int) -> str:
    """A pattern for a line that every CSV parser reads alike, and that is empty or has `width` cells."""
    mark = f"\\x{ord(separator):02x}"
    cell = rf'(?:"(?:[^"]|"")*"| *(?:[^"{mark} ][^{mark}]*)?)'
    return f"^(?:{cell}(?:{mark}{cell}){{{width - 1}}})?$"


def _undoubled(cell: str) -> str:
    return cell.replace('""', '"')


def _undoubled_if_all_are(cell: str) -> str:
    return _undoubled(cell) if re.fullmatch(DOUBLED, cell) else cell

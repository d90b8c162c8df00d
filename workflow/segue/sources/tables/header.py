"""Finding a table's header, and its columns by their usual names."""

import csv
import io
import re
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import lru_cache
from itertools import islice

from segue.errors import InputError

SEPARATORS = ",;\t|"
HEAD_CHARACTERS = 2**17
HEAD_ROWS = 50
# The line that Markdown and database shells draw under a header.
RULE = re.compile(r"(?=.*---)[-+:|,;\s]+")

Aliases = Mapping[str, Sequence[str]]


@dataclass(frozen=True)
class Header:
    """A table's column names, and how its rows begin. `lines` and `rows` count up to and with the header."""

    label: str
    names: tuple[str, ...]
    separator: str = ""
    lines: int = 0
    rows: int = 0

    @property
    def keys(self) -> list[str]:
        return list(map(column_key, self.names))

    def find(self, aliases: Aliases) -> dict[str, int]:
        """The place of each column that is there, under the first of its aliases that is."""
        keys, places = self.keys, {}
        for column, names in aliases.items():
            if name := next((name for name in names if column_key(name) in keys), None):
                if keys.count(column_key(name)) > 1:
                    raise self.doubles(name)
                places[column] = keys.index(column_key(name))
        return places

    def doubles(self, name: str) -> InputError:
        return InputError(f"{self.label} has more than one column named {name}: rename or remove one")

    def lacks(self, what: str) -> InputError:
        names = ", ".join(repr(name[:40]) for name in self.names[:40])
        return InputError(f"{self.label} needs {what}; its columns are {names}")


def find_header(text: str, label: str, aliases: Aliases) -> Header:
    """The first row with the most known names, or else the first full row of the most regular reading."""
    known = known_keys(aliases)
    declared = re.match(r'"?sep=(.)', text, re.IGNORECASE)
    candidates = []
    for separator in declared[1] if declared and declared[1] in SEPARATORS else SEPARATORS:
        reader = csv.reader(io.StringIO(text[:HEAD_CHARACTERS]), delimiter=separator, skipinitialspace=True)
        rows = [
            Header(label, tuple(map(str.strip, cells)), separator, reader.line_num, row)
            for row, cells in enumerate(islice(reader, HEAD_ROWS), 1)
            if "".join(cells).strip() and not (declared and row == 1)
        ]
        widths = Counter(len(row.names) for row in rows if len(row.names) > 1)
        fullest = 0
        for place, row in enumerate(rows):
            named, filled = len(known.intersection(row.keys)), sum(map(bool, row.names))
            # Below a row that is as full, one known name is a song called "Name" or "Title".
            if named == 1 and 1 < filled <= fullest:
                named = 0
            fullest = max(fullest, filled)
            header = _widened(row, rows[place + 1 :]) if named else row
            candidates.append(((named, widths[len(header.names)], filled, -row.rows), header))
    if not candidates:
        raise InputError(f"{label} is empty")
    header = max(candidates, key=lambda candidate: candidate[0])[1]
    ruled = any(map(RULE.fullmatch, text.split("\n", header.lines + 1)[header.lines : header.lines + 1]))
    return replace(header, lines=header.lines + ruled, rows=header.rows + ruled)


def known_keys(aliases: Aliases) -> set[str]:
    return {column_key(name) for names in aliases.values() for name in names}


def _widened(header: Header, rows: list[Header]) -> Header:
    """Some programs end every row but the header with a separator."""
    trailing = len(rows) > 1 and all(row.names[len(header.names) :] == ("",) for row in rows)
    return replace(header, names=(*header.names, "")) if trailing else header


@lru_cache(maxsize=2**12)
def column_key(name: str) -> str:
    """`Track URI`, `track_uri` and `trackUri` are one name, and `Track #` is `track_number`."""
    spelled = re.sub(r"(?<=.)#|^#(?=\s*(?:of\s|tracks|songs|track$))", "number", name.casefold())
    return re.sub(r"[\W_]", "", spelled) or name.strip()


def either(names: Iterable[str]) -> str:
    return " or ".join(names)

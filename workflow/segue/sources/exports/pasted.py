"""Lines that a person typed or pasted: links, ids, or "artist - title"."""

import re
from collections.abc import Iterator
from itertools import islice

from segue.errors import InputError
from segue.sources.exports.entries import DASH, TRACK_LINK, Entry, Wanted, as_uri, entry, why_no_track
from segue.sources.keys import SPOTIFY_ID
from segue.sources.tables.faults import Skipped

NOT_UNDERSTOOD = 'not understood: give a link, an id or "artist - title"'
FORMS = (
    "a table with a header, M3U, XSPF, JSPF, Apple Music's XML, Spotify's JSON, or lines of links or \"artist - title\""
)
BARE_IDS = re.compile(rf"{SPOTIFY_ID}(?:[\s,;]+{SPOTIFY_ID})*[,;]?")
LIST_MARK = re.compile(r"^(?:\d{1,5}[.)]|[-*\u2022])\s+")
LENGTH = re.compile(r" [(\[]\d{1,2}:\d\d[)\]]$")
# People put a space after a comma, and programs do not.
CELL_BREAK = re.compile(r"[,;|](?=\S)")
# Lines of markup, settings or a cue sheet.
CODE = re.compile(
    r"""<[/!?a-zA-Z].*>|\w+=|\[\w+\]$|[a-z_]+:(?: |$)|(?:FILE|TRACK|INDEX|TITLE|PERFORMER|REM) ["\dA-Z]+\b.*["\d]"""
)
LINES_CHECKED = 200
# Prose has a dash now and then, and a pasted playlist a few headings.
LEAST_SHARE_OF_SONGS = 0.2


def pasted(text: str) -> Iterator[Entry]:
    for line, raw in enumerate(text.split("\n"), 1):
        whole = raw.strip()
        content = LENGTH.sub("", LIST_MARK.sub("", whole)).strip(",; ")
        if len(content) > 1 and content[0] == content[-1] and content[0] in "\"'":
            content = content[1:-1]
        if not content:
            continue
        if ids := TRACK_LINK.findall(content) or (BARE_IDS.fullmatch(content) and re.findall(SPOTIFY_ID, content)):
            yield from (Wanted(line, whole if len(ids) == 1 else each, as_uri(each)) for each in ids)
        elif reason := why_no_track(content):
            yield Skipped(line, whole, reason)
        elif len(names := DASH.split(content, maxsplit=1)) == 2:
            yield entry(line, None, names[0].strip(), names[1].strip())._replace(text=whole)
        elif " " not in content:
            yield Wanted(line, whole, content)
        else:
            yield Skipped(line, whole, NOT_UNDERSTOOD)


def check_pasted(text: str, label: str) -> None:
    """Refuse another kind of file, whose lines would pass for songs that the corpus lacks."""
    lines = list(islice(filter(None, (line.strip().rstrip(",; ") for line in text.split("\n"))), LINES_CHECKED))
    if TRACK_LINK.search(text) or any(BARE_IDS.fullmatch(line) or why_no_track(line) for line in lines):
        return
    if sum(map(_is_a_row, lines)) > len(lines) / 2:
        raise InputError(
            f"{label} is a table, but no header names a column of tracks. If it is a playlist, give it a first row "
            f"such as artist,album,title; its first row now is {lines[0][:80]!r}"
        )
    sentences = sum(" " in line for line in lines)
    prose = (
        sum(bool(DASH.search(line)) for line in lines) <= LEAST_SHARE_OF_SONGS * sentences
        and sentences >= len(lines) / 2
    )
    if lines and (prose or sum(bool(CODE.match(line)) for line in lines) > len(lines) / 2):
        raise unknown_format(label, lines[0])


def unknown_format(label: str, start: str) -> InputError:
    return InputError(f"{label} is in no format that segue knows: it begins {start[:60]!r}. Give {FORMS}")


def _is_a_row(line: str) -> bool:
    if "\t" in line:
        return len(re.split(r"\t+", line)) > 2
    return len(CELL_BREAK.findall(line)) > bool(DASH.search(line))

"""`segue continue` and `segue similar`. The answer goes to standard output, and all else to standard error."""

import shlex
import sys
from argparse import Namespace
from collections.abc import Iterator
from pathlib import Path

from segue.app.advisor import SYNTHETIC, Advisor, Answer
from segue.app.formats import FORMATS, tell
from segue.app.question import NO_EXPORT, Question
from segue.app.results import find_results
from segue.errors import InputError
from segue.recommending import RULE_KEYS
from segue.sources.exports import LARGEST_EXPORT, Export, read_export
from segue.sources.tables.settings import ReadSettings
from segue.sources.tables.table import Table

MOST_LISTED = 50


def main(options: Namespace) -> None:
    continuing = options.command == "continue"
    advisor = Advisor(find_results(options.results), options.method, options.embedding, options.trust, not continuing)
    if options.file is None and options.title is None:
        raise InputError("give a playlist: a FILE, - for standard input, or --title")
    settings = ReadSettings.of(vars(options) | {"columns": dict(options.columns)})
    export = NO_EXPORT if options.file is None else _read(options.file, options.playlist, settings)
    rules = {key: getattr(options, key) for key in RULE_KEYS if continuing}
    question = Question(export, options.n, options.title, options.length, options.positions, rules=rules)
    answer = (advisor.continuation if continuing else advisor.similar)(question)
    for remark in _remarks(answer, question, options.file is not None):
        tell(remark)
    sys.stdout.buffer.write(FORMATS[options.format](answer).encode())


def _read(file: str, playlist: str | None, settings: ReadSettings) -> Export:
    """One byte past the limit is enough to refuse a file of any size."""
    if file == "-":
        return read_export(sys.stdin.buffer.read(LARGEST_EXPORT + 1), "standard input", playlist, settings)
    if Path(file).is_dir():
        return read_export(Table.open(file, {}), file, playlist, settings)
    try:
        with Path(file).open("rb") as stream:
            return read_export(stream.read(LARGEST_EXPORT + 1), file, playlist, settings)
    except OSError as error:
        hint = "; give links in a file, or on standard input with -" if "spotify" in file and ":" in file else ""
        raise InputError(f"{file}: {error.strerror}{hint}") from None


def _remarks(answer: Answer, question: Question, has_file: bool) -> Iterator[str]:
    seeds, unused = answer.facts["seeds"], answer.facts["unused"]
    used = [seed for seed in seeds if seed["matched"]]
    named = [seed for seed in used if seed["matched"] == "name"]
    yield from question.export.remarks
    yield from _some([f"line {s['line']} matched by name: {s['artist']} - {s['name']} ({s['uri']})" for s in named])
    yield from _some([f"line {s['line']} not used ({s['reason']}): {s['text']}" for s in unused])
    artists = dict.fromkeys(seed["known_artist"] for seed in seeds if not seed["matched"] and seed["known_artist"])
    if artists and answer.kind == "tracks":
        yield f"the artists of such lines still count: {', '.join(artists)}"
    if has_file:
        yield f"tracks used: {len(used)} ({len(named)} matched by name); lines not used: {len(unused)}"
    else:
        yield "going by the title alone"
    if question.export.title and not question.titled and answer.kind == "tracks":
        yield f"to use the playlist's title too, add --title {shlex.quote(question.export.title[:200])}"
    yield from answer.facts["notes"]
    if answer.facts["synthetic"]:
        yield SYNTHETIC


def _some(lines: list[str]) -> list[str]:
    rest = len(lines) - MOST_LISTED
    return lines[:MOST_LISTED] + [f"and {rest:,} more; --format json lists them all"] * (rest > 0)

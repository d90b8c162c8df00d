"""The `segue` command. It imports the library only once it knows what is asked, so that help is instant."""

import argparse
import os
import sys
from collections.abc import Sequence
from importlib import import_module
from importlib.metadata import version
from pathlib import Path

from segue.app.launcher import run_workflow
from segue.errors import InputError


def main(arguments: Sequence[str] | None = None) -> int:
    arguments = sys.argv[1:] if arguments is None else arguments
    if arguments and arguments[0] == "run":
        if {"-h", "--help"}.isdisjoint(arguments):
            run_workflow(arguments[1:])
        print(import_module("segue.app.run_help").run_help())
        return 0
    options = parser().parse_args(arguments)
    try:
        import_module(options.module).main(options)
        sys.stdout.flush()
    except InputError as error:
        import_module("segue.app.formats").tell(str(error))
        return 1
    except BrokenPipeError:
        # The reader has had enough, as `head` has. Python would complain again when it exits.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
    except KeyboardInterrupt:
        return 130
    return 0


def parser() -> argparse.ArgumentParser:
    segue = argparse.ArgumentParser("segue", description="Continue playlists and find similar ones.")
    segue.add_argument("--version", action="version", version=f"segue {version('segue')}")
    commands = segue.add_subparsers(dest="command", required=True, metavar="COMMAND")

    def command(name: str, module: str, summary: str) -> argparse.ArgumentParser:
        added = commands.add_parser(name, help=summary, description=f"{summary.capitalize()}.")
        added.set_defaults(module=module)
        return added

    tracks = command("continue", "segue.app.terminal", "list the tracks that continue a playlist")
    playlists = command("similar", "segue.app.terminal", "list the corpus playlists nearest to a playlist")
    table = command("recommend", "segue.app.bulk", "write recommendations for a whole table of playlists")
    serve = command("serve", "segue.app.server", "serve a page and a JSON API that continue and compare playlists")
    commands.add_parser("run", help="learn from playlists, test the methods, and write a report")

    _add_playlist(tracks, 20)
    _add_playlist(playlists, 10)
    _add_table(table)
    for each in (tracks, table):
        _add_rules(each)
    serve.add_argument("--host", default="127.0.0.1", help="the address to listen on (default: %(default)s)")
    serve.add_argument("--port", type=_port, default=8000, help="0 takes any free one (default: %(default)s)")
    serve.add_argument(
        "--allow-host", action="append", default=[], metavar="NAME", help="another name that browsers reach it by"
    )
    for each in (tracks, playlists, table, serve):
        each.add_argument("--results", type=Path, metavar="DIR", help="default: the one built folder in results/")
        each.add_argument("--method", help="the method that ranks tracks (default: main, or a saved model's own)")
        each.add_argument(
            "--trust", action="append", default=[], metavar="MODULE", help="a module whose own method may be loaded"
        )
    for each in (tracks, playlists, serve):
        each.add_argument("--embedding", help="the embedding that compares playlists (default: the best one built)")
    return segue


def _add_playlist(command: argparse.ArgumentParser, n: int) -> None:
    add = command.add_argument
    add("file", nargs="?", metavar="FILE", help='an export, or lines of links or "artist - title"; - is standard input')
    add("--title", metavar="TEXT", help="the playlist's title; it will do without a FILE")
    add("-n", type=int, default=n, help="how many to list (default: %(default)s)")
    add("--format", choices=("table", "csv", "json"), default="table", help="default: %(default)s")
    add("--playlist", metavar="NAME", help="which one, by name, id or #number, if FILE holds several")
    add("--length", type=int, metavar="N", help="how many tracks the finished playlist is to have")
    add("--positions", type=_numbers, metavar="0,4,9", help="where the given tracks stand in it, counted from 0")
    _add_reading(command)


def _add_table(command: argparse.ArgumentParser) -> None:
    add = command.add_argument
    add("file", nargs="?", type=Path, metavar="FILE", help="a table of playlists (default: those of the results)")
    add("-n", type=int, default=50, help="how many tracks each playlist gets (default: %(default)s)")
    add("-o", "--output", type=Path, metavar="OUT", help="a .parquet or .csv file (default: CSV on standard output)")
    _add_reading(command)


def _add_rules(command: argparse.ArgumentParser) -> None:
    add = command.add_argument_group("rules").add_argument
    add("--exclude", type=Path, metavar="FILE", help="never these tracks: a table, or one id on each line")
    add("--only", type=Path, metavar="FILE", help="none but these tracks")
    add("--max-per-artist", type=int, metavar="N", help="at most so many tracks by one artist in a list")
    add("--other-versions", action="store_true", help="allow other releases and versions of a song that is there")
    add("--literal-titles", action="store_true", help="go by a title's very letters, as a submission does")


def _add_reading(command: argparse.ArgumentParser) -> None:
    """The options that `ReadSettings.of` takes."""
    add = command.add_argument_group("if FILE is read wrongly").add_argument
    meaning = "say which header a column has, such as track=ISRC; none leaves it unread; may be repeated"
    add("--column", dest="columns", type=_pair, action="append", default=[], metavar="KEY=HEADER", help=meaning)
    add("--encoding", metavar="NAME", help="default: UTF-8, UTF-16 or Windows-1252")
    add("--skip-malformed", action="store_true", help="go on past rows that cannot be read, and list them")
    add("--date-format", metavar="FORMAT", help="how dates are spelled, such as %%d/%%m/%%Y")


def _pair(text: str) -> tuple[str, str]:
    key, _, value = text.partition("=")
    if not value:
        raise argparse.ArgumentTypeError("give a column's key and its header, such as track=ISRC")
    return key, value


def _numbers(text: str) -> list[int]:
    try:
        return [int(word) for word in text.replace(",", " ").split()]
    except ValueError:
        raise argparse.ArgumentTypeError("give whole numbers with commas between them") from None


def _port(text: str) -> int:
    if not text.isdecimal() or int(text) > 65535:
        raise argparse.ArgumentTypeError("a port is a number from 0 to 65535")
    return int(text)

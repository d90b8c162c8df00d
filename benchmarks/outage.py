"""Clients ask a server without a pause through three refreshes, a refused input and a SIGKILL of the build.

    python -m benchmarks.outage FOLDER [--playlists 300] [--clients 8] [-- more config, such as methods=...]

The server is this script's own, on loopback. Every answer must equal the library's from the version that it names.
Each day's table renames and renumbers the tracks, so an answer that mixes two versions equals neither's.
"""

import argparse
import json
import os
import re
import signal
import subprocess
import sys
import time
from collections import Counter
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager, suppress
from http.client import HTTPConnection, HTTPException
from itertools import cycle
from pathlib import Path
from threading import Event
from typing import NamedTuple

import numpy as np
import polars as pl

import segue
from segue.data import served

ASKED, N = range(10), 10
PATIENCE_SECONDS = 120
BUILD_SECONDS = 1800
SEGUE = [sys.executable, "-m", "segue"]

Tracks = list[tuple[str, str]]


class Answer(NamedTuple):
    playlist: int
    status: int | str
    version: str | None
    tracks: Tracks
    seconds: float


class Clients:
    """Each asks over one connection, again and again, for as long as the block lasts."""

    def __init__(self, port: int, count: int) -> None:
        self.port, self.count, self.answers, self.stop = port, count, list[Answer](), Event()

    def __enter__(self) -> Clients:
        self.pool = ThreadPoolExecutor(self.count)
        self.asking = [self.pool.submit(self._ask) for _ in range(self.count)]
        return self

    def __exit__(self, *_: object) -> None:
        self.stop.set()
        for client in self.asking:
            client.result()
        self.pool.shutdown()

    def wait_for(self, version: str) -> None:
        """Until the latest answers all come from it."""
        wait_until(lambda: [each.version for each in self.answers[-self.count :]] == [version] * self.count)

    def _ask(self) -> None:
        connection, playlists = HTTPConnection("127.0.0.1", self.port, timeout=PATIENCE_SECONDS), cycle(ASKED)
        while not self.stop.is_set():
            playlist, started = next(playlists), time.perf_counter()
            try:
                connection.request("GET", f"/api/recommendations?playlist_id={playlist}&n={N}")
                reply = connection.getresponse()
                status: int | str = reply.status
                body = json.load(reply)
            except (OSError, HTTPException, ValueError) as error:
                status, body = repr(error), {}
                connection.close()
            tracks = [(row["uri"], row["name"]) for row in body.get("tracks", [])]
            self.answers.append(Answer(playlist, status, body.get("version"), tracks, time.perf_counter() - started))
        connection.close()


def day_table(day: int, playlists: int) -> pl.DataFrame:
    """Each day adds 2% of playlists, with tracks whose ids sort before all earlier ones."""
    rng, rows = np.random.default_rng(0), []
    for playlist in range(playlists + day * max(1, playlists // 50)):
        tracks = 1000 + playlist % 10 * 40 + rng.choice(60, 20, replace=False)
        tracks[0] = tracks[0] if playlist < playlists else playlists + 999 - playlist
        rows += [(playlist, f"t{track:06d}", f"Day {day} song {track}", f"Artist {track // 5}") for track in tracks]
    return pl.DataFrame(rows, ["playlist_id", "track_id", "track_name", "artist_name"], orient="row")


def expected_answers(results: Path) -> dict[tuple[str | None, int], Tracks]:
    model = segue.load(results)
    table, version = model.recommend(n=N), model.version.name if model.version else None
    return {(version, each): table.filter(playlist_id=each).select("track_id", "track_name").rows() for each in ASKED}


def faults(answers: list[Answer], expected: dict[tuple[str | None, int], Tracks]) -> list[Answer]:
    return [
        each for each in answers if each.status != 200 or each.tracks != expected.get((each.version, each.playlist))
    ]


def wait_until(condition: Callable[[], bool], seconds: float = PATIENCE_SECONDS) -> None:
    deadline = time.monotonic() + seconds
    while not condition():
        if time.monotonic() > deadline:
            raise TimeoutError(f"nothing came of it in {seconds} s")
        time.sleep(0.02)


@contextmanager
def started(command: list[str], folder: Path, output: int | None = None) -> Iterator[subprocess.Popen[bytes]]:
    """In a process group of its own, which is killed when the block ends."""
    with (
        (folder / "log.txt").open("ab") as log,
        subprocess.Popen(command, cwd=folder, stdout=output or log, stderr=log, start_new_session=True) as process,
    ):
        try:
            yield process
        finally:
            with suppress(ProcessLookupError):
                os.killpg(process.pid, signal.SIGKILL)


def measure(folder: Path, playlists: int, count: int, config: list[str]) -> dict[str, object]:
    results = folder / "out"

    def command(file: str) -> list[str]:
        return [
            *SEGUE,
            "run",
            "--config",
            f"playlists={file}",
            "refresh=true",
            "results=out",
            *config,
            "--",
            "recommend",
        ]

    def build(file: str, succeeds: bool = True) -> None:
        with started(command(file), folder) as run:
            if (run.wait(BUILD_SECONDS) == 0) != succeeds:
                raise RuntimeError(f"the build of {file} did not end as it should: see {folder}/log.txt")

    def refresh(day: int) -> None:
        build(f"day{day}.csv")
        expected.update(expected_answers(results))
        clients.wait_for(served.listed(results)[0])

    for day in range(4):
        day_table(day, playlists).write_csv(folder / f"day{day}.csv")
    (folder / "bad.csv").write_text((folder / "day2.csv").read_text() + "1,t1,one,cell,too,many\n")
    build("day0.csv")
    expected = expected_answers(results)
    with started([*SEGUE, "serve", "--results", "out", "--port", "0"], folder, subprocess.PIPE) as server:
        port = re.search(rb":(\d+)/", server.stdout.readline() if server.stdout else b"")
        if not port:
            raise RuntimeError(f"the server did not start: see {folder}/log.txt")
        with Clients(int(port[1]), count) as clients:
            refresh(1)
            build("bad.csv", succeeds=False)
            refresh(2)
            # By then the corpus is the new one, and the model is deleted.
            with started(command("day3.csv"), folder):
                wait_until(lambda: not (results / "models/full/main").exists(), BUILD_SECONDS)
            after_kill = expected_answers(results).items() <= expected.items()
            refresh(3)
    seconds = [each.seconds for each in clients.answers]
    return {
        "requests": len(seconds),
        "failed or mixed": len(faults(clients.answers, expected)),
        "answers by version": Counter(each.version for each in clients.answers),
        "the library answers as before after the kill": after_kill,
        "median and longest seconds": [round(float(np.median(seconds)), 3), round(max(seconds), 3)],
        "versions on disk": sum(each.is_dir() for each in (results / "served").iterdir()),
    }


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("folder", type=Path, help="a new one")
    parser.add_argument("--playlists", type=int, default=300)
    parser.add_argument("--clients", type=int, default=8)
    parser.add_argument("config", nargs="*")
    options = parser.parse_intermixed_args()
    options.folder.mkdir(parents=True)
    found = measure(options.folder.resolve(), options.playlists, options.clients, options.config)
    print(json.dumps(found, indent=1))
    sys.exit(bool(found["failed or mixed"]) or not found["the library answers as before after the kill"])

"""The speed of the command line and the server on a results folder, and the server under load.

The playlists are the corpus's own, cut as the challenge cuts them, and given as URIs, names or an export.
"""

import argparse
import itertools
import subprocess
import sys
import tempfile
import time
from collections import defaultdict
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import numpy as np
import psutil
import requests

from segue.app.catalogue import Catalogue
from segue.data import served
from segue.data.layout import Layout
from tests.app import forms
from tests.app.built import serving

# Seeds, and whether the title is given.
CUTS = [(0, True), (1, True), (5, True), (5, False), (10, True), (10, False), (25, True), (100, True), (250, False)]
FORMS = [forms.uris, forms.NAMES_ALONE["artist - title"], forms.exportify_app, forms.uris]
CLIENTS = 8
# No corpus is likely to have these, least of all with a number after them, so each has to be understood.
STRANGE_TITLES = [
    *("Lieder für lange Autofahrten", "canciones para una tarde de lluvia", "비 오는 날 듣는 노래", "컨트리"),
    *("lullabies for a restless baby", "songs to cry to after a breakup", "xqzvk jwpfd"),
]


def visits(results: Path, count: int) -> list[list[tuple[str, dict]]]:
    """The requests of each visit: its two questions, and three searches."""
    catalogue, rng, made = Catalogue.load(Layout(results).corpus()), np.random.default_rng(0), []
    lengths = catalogue.corpus.playlist_lengths
    for (seeds, titled), form, _ in zip(itertools.cycle(CUTS), itertools.cycle(FORMS), range(count)):
        playlist = rng.choice(np.flatnonzero(lengths >= min(max(seeds, 1), lengths.max())), 1)
        tracks = catalogue.tracks(catalogue.sequences(playlist).ids).to_dicts()
        title = catalogue.playlists(playlist)["title"][0]
        given = tracks[: seeds if title else max(seeds, 1)]
        text = (form if given and all(track["artist"] for track in given) else forms.uris)(given)
        asked = {"json": {"text": text, "title": title if titled else None}}
        typed = " ".join(filter(None, (tracks[-1]["name"], tracks[-1]["artist"])))
        searches = [("tracks", typed[:3]), ("tracks", typed), ("playlists", title or "1")]
        made.append([("continue", asked), ("similar", asked), *((path, {"params": {"q": q}}) for path, q in searches)])
    return made


def time_titles(results: Path, method: str, made: list[list[tuple[str, dict]]]) -> None:
    """One client's searches, and its continuations by the kind of title."""
    questions = [visit[0][1]["json"] for visit in made]
    strange = [f"{title} {place}" for place, title in zip(range(len(made)), itertools.cycle(STRANGE_TITLES))]
    kinds = {
        "search": [request for visit in made for request in visit[2:]],
        "continuation without a title": [
            asked | {"title": None} for asked in questions if asked["text"].count("\n") > 1
        ],
        "continuation with the playlist's own title": [asked for asked in questions if asked["title"]],
        "continuation with an unknown title": [
            each | {"title": new} for each, new in zip(questions, strange, strict=True)
        ],
        "continuation of an unknown title alone": [{"title": title} for title in strange],
    }
    with serving(results, "--method", method) as (address, _):
        for kind, asked in kinds.items():
            print(f" {kind}:")
            report(ask(address, asked if kind == "search" else [("continue", {"json": each}) for each in asked]))


def without_encoder(version: Layout, folder: Path) -> Path:
    """A folder of links to all that the version holds but its encoder."""
    for path in version.root.iterdir():
        if path != version.meanings:
            (folder / path.name).symlink_to(path.resolve())
    return folder


def time_command(label: str, arguments: list, texts: list[str]) -> None:
    seconds = []
    for text in texts:
        started = time.perf_counter()
        done = subprocess.run([sys.executable, "-m", "segue", *arguments], input=text.encode(), capture_output=True)
        seconds.append(time.perf_counter() - started)
        if done.returncode:
            return print(f"{label} failed: {done.stderr.decode().strip()}")
    later = seconds[1:]
    print(f"{label}: first {seconds[0]:.2f} s, then median {np.median(later):.2f} s, slowest {max(later):.2f} s")


def ask(address: str, asked, until: float = np.inf) -> list[tuple[str, float, bool]]:
    """The path, milliseconds and success of each request."""
    outcomes = []
    with requests.Session() as session:
        session.trust_env = False
        for path, options in asked:
            if (started := time.perf_counter()) > until:
                break
            try:
                method = "POST" if "json" in options else "GET"
                good = session.request(method, f"{address}api/{path}", timeout=60, **options).ok
            except requests.RequestException:
                good = False
            outcomes.append((path, 1000 * (time.perf_counter() - started), good))
    return outcomes


def report(outcomes: list[tuple[str, float, bool]]) -> None:
    by_path = defaultdict(list)
    for path, *outcome in outcomes:
        by_path[path].append(outcome)
    for path, own in by_path.items():
        times, good = np.array(own).T
        figures = "median {:.0f} ms, p95 {:.0f} ms, slowest {:.0f} ms".format(*np.percentile(times, [50, 95, 100]))
        print(f"  /api/{path}: {len(own)} requests, {np.sum(good == 0)} errors, {figures}")


def own_memory(process: psutil.Process) -> str:
    """Without the pages of mapped models, which the system takes back when it needs them."""
    memory = process.memory_info()
    return f"{(memory.rss - getattr(memory, 'shared', 0)) / 2**20:.0f}"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("results", type=Path)
    parser.add_argument("--method", default="main")
    parser.add_argument("--runs", type=int, default=4, help="of each command, after its first")
    parser.add_argument("--visits", type=int, default=180)
    parser.add_argument("--seconds", type=float, default=60, help=f"of {CLIENTS} clients at once")
    parser.add_argument("--titles", action="store_true", help="only one client, by title, with and without the encoder")
    options = parser.parse_args()
    made = visits(options.results, options.visits)

    if options.titles:
        version = served.open_version(options.results, options.method)
        with tempfile.TemporaryDirectory() as folder:
            print("without an encoder:")
            time_titles(without_encoder(version.layout, Path(folder)), options.method, made)
        if served.MEANINGS not in served.parts_of(version.layout):
            return print(f"{options.results} has no encoder: see docs/titles.md")
        print("with the encoder:")
        return time_titles(options.results, options.method, made)

    texts = [visit[0][1]["json"]["text"] for visit in made]
    longest = sorted(texts, key=lambda text: -text.count("\n"))
    time_command("segue --help", ["--help"], [""] * (options.runs + 1))
    for command in ("continue", "similar"):
        arguments = [command, "-", "--title", "Summer vibez", "--results", options.results, "--method", options.method]
        time_command(f"segue {command}, the longest playlists", arguments, longest[: options.runs + 1])

    started = time.perf_counter()
    with serving(options.results, "--method", options.method) as (address, server):
        process = psutil.Process(server.pid)
        print(f"server: ready in {time.perf_counter() - started:.1f} s with {own_memory(process)} MB\none client:")
        report(ask(address, itertools.chain(*made)))

        until, memory = time.perf_counter() + options.seconds, []
        with ThreadPoolExecutor(CLIENTS) as pool:
            shares = [itertools.cycle(itertools.chain(*made[client::CLIENTS])) for client in range(CLIENTS)]
            clients = [pool.submit(ask, address, share, until) for share in shares]
            for _ in range(6):
                time.sleep(options.seconds / 6)
                memory.append(own_memory(process))
        print(f"{CLIENTS} clients without a pause, for {options.seconds:.0f} s:")
        report([outcome for client in clients for outcome in client.result()])
        print(f"  memory after each sixth: {', '.join(memory)} MB; {process.memory_info().rss >> 20} MB with models")


if __name__ == "__main__":
    main()

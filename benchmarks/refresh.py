"""The time and NDCG of a refresh with 2% more playlists, beside the first build and a full rebuild.

    python -m benchmarks.refresh PLAYLISTS FOLDER [--queries 2000] [--seed 1] [--no-rebuild] [-- more config]

PLAYLISTS is anything that `segue.fit` reads, such as a table or a results folder. Test playlists are taken out of it,
with their copies, and show the first half of their tracks. The rest is today's Parquet table, and yesterday's lacks a
random 2% of it. Each build is one `segue run`, from the table to the served `main`.
"""

import argparse
import json
import resource
import subprocess
import sys
import time
from pathlib import Path

import numpy as np
import polars as pl

import segue
from segue.sources.reading import read_corpus

GROWTH = 0.02
DEPTH = 500
SHORTEST_TESTED = 4


def write_tables(source: Path, folder: Path, queries: int, seed: int) -> None:
    corpus, rng = read_corpus(source), np.random.default_rng(seed)
    tested = rng.choice(np.flatnonzero(corpus.playlist_lengths >= SHORTEST_TESTED), queries, replace=False)
    today = ~np.isin(corpus.signatures, corpus.signatures[tested])
    yesterday = today & (rng.random(corpus.size) < 1 / (1 + GROWTH))
    tracks = corpus.tracks.select("track", "artist", "album", track_id="uri", track_name="name")
    for kind, names in (("artist", corpus.artists), ("album", corpus.albums)):
        tracks = tracks.join(names.rename({"uri": f"{kind}_id", "name": f"{kind}_name"}), kind, "left").drop(kind)
    playlists = corpus.playlists.select("playlist", playlist_id="pid", playlist_name="title", num_followers="followers")
    tracks, playlists = (_without_empty_columns(each.collect()) for each in (tracks, playlists))
    for name, wanted in {"today": today, "yesterday": yesterday, "test": np.isin(range(corpus.size), tested)}.items():
        entries = corpus.entries.select("playlist", "position", "track")
        rows = entries.join(playlists.filter(wanted).lazy(), "playlist", maintain_order="left")
        rows = rows.join(tracks.lazy(), "track", maintain_order="left").drop("playlist", "track")
        rows.sink_parquet(folder / f"{name}.parquet")


def _without_empty_columns(table: pl.DataFrame) -> pl.DataFrame:
    return table.select(column for column in table if column.count())


def build(folder: Path, table: str, results: str, *config: str) -> dict[str, float]:
    def cpu() -> float:
        return sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2])

    keys = [f"playlists={table}.parquet", f"results={results}", *config]
    started, used = time.perf_counter(), cpu()
    with (folder / "log.txt").open("ab") as log:
        command = [sys.executable, "-m", "segue", "run", "--config", *keys, "--", f"{results}/models/full/main"]
        subprocess.run(command, cwd=folder, stdout=log, stderr=log, check=True)
    seconds = {"seconds": round(time.perf_counter() - started, 1), "CPU seconds": round(cpu() - used, 1)}
    return seconds | {"NDCG": ndcg(folder / results, pl.read_parquet(folder / "test.parquet"))}


def ndcg(results: Path, test: pl.DataFrame) -> float:
    shown = pl.col("position") < pl.len().over("playlist_id") // 2
    seeds, keys = test.filter(shown), ["playlist_id", "track_id"]
    hidden = test.remove(shown).select(keys).unique().join(seeds, keys, "anti")
    lists = segue.load(results).recommend(seeds, DEPTH, other_versions=True)
    gain = (1 / (pl.col("rank") + 1).log(2)).sum()
    ideal = (1 / (pl.int_range(pl.len().clip(0, DEPTH)) + 2).log(2)).sum()
    return round(hidden.join(lists, keys, "left").group_by("playlist_id").agg(ndcg=gain / ideal)["ndcg"].mean(), 5)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("playlists", type=Path)
    parser.add_argument("folder", type=Path, help="a new one")
    parser.add_argument("--queries", type=int, default=2000)
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--no-rebuild", action="store_true", help="leave out the full rebuild")
    parser.add_argument("config", nargs="*")
    options = parser.parse_intermixed_args()
    folder, config = options.folder, options.config
    folder.mkdir(parents=True)
    write_tables(options.playlists, folder, options.queries, options.seed)
    first = build(folder, "yesterday", "nightly", *config)
    refresh = build(folder, "today", "nightly", "refresh=true", *config)
    figures = {"first build": first, "refresh": refresh, "share of the time": refresh["seconds"] / first["seconds"]}
    if not options.no_rebuild:
        rebuild = build(folder, "today", "rebuilt", *config)
        figures |= {"full rebuild": rebuild, "NDCG against the rebuild's": refresh["NDCG"] / rebuild["NDCG"] - 1}
    print(json.dumps(figures, indent=1))


if __name__ == "__main__":
    main()

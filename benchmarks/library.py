"""Each call of the library, and `segue recommend`, from a table that `benchmarks.refresh` has written.

python -m benchmarks.library FOLDER [--method main]

FOLDER holds yesterday.parquet, today.parquet and test.parquet. The test playlists are the queries.
"""

import argparse
import subprocess
import sys
import time
from contextlib import contextmanager
from pathlib import Path

import polars as pl

import segue
from benchmarks.memory import peak_gb


@contextmanager
def timed(label):
    started = time.perf_counter()
    yield
    print(f"{label:46}{time.perf_counter() - started:8.2f} s{peak_gb():7.1f} GB at most so far", flush=True)


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--method", default="main")
    options = parser.parse_args()
    folder, queries = options.folder, pl.read_parquet(options.folder / "test.parquet")
    count, saved = queries["playlist_id"].n_unique(), folder / "saved"
    with timed("segue.fit"):
        model = segue.fit(folder / "yesterday.parquet", options.method)
    with timed("model.refreshed"):
        model = model.refreshed(folder / "today.parquet")
    with timed("model.save"):
        model.save(saved)
    with timed("segue.load"):
        model = segue.load(saved)
    for label in ("model.recommend, one playlist", "the same again"):
        with timed(label):
            model.recommend(queries.filter(pl.col("playlist_id") == pl.col("playlist_id").first()))
    with timed(f"model.recommend, {count:,} playlists"):
        model.recommend(queries, max_per_artist=2 if model.corpus.artist_count else None)
    del model
    with timed(f"segue recommend, {count:,} playlists"):
        arguments = [folder / "test.parquet", "-o", folder / "recommendations.parquet", "--results", saved]
        subprocess.run([sys.executable, "-m", "segue", "recommend", *arguments], check=True)
    with timed("segue.evaluate, two baselines under `last`"):
        segue.evaluate(folder / "today.parquet", ["idf_knn", "popularity"], protocol="last")


if __name__ == "__main__":
    main()

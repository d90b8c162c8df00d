"""Recall@10 and query time of the playlist index, on a million embeddings of recombined playlists.

python -m benchmarks.playlist_index build RESULTS FOLDER
python -m benchmarks.playlist_index query FOLDER

Each playlist mixes random shares of three from RESULTS: one, one of its 100 neighbours, and any other. The queries
are further such playlists, which the index neither holds nor was calibrated on.
"""

import argparse
import time
from pathlib import Path

import numpy as np

from benchmarks.memory import peak_gb
from segue.compiled import thread_count
from segue.data import store
from segue.data.filtering import Filtered
from segue.data.rows import Rows
from segue.data.vectors import blocks, nearest
from segue.embeddings import similar
from segue.embeddings.index import FOREST, Index, build_index

QUERIES = 1000
LARGEST_SHARES = (0.6, 0.6, 0.2)


def recombined(playlists, neighbours, count, rng):
    first = rng.integers(playlists.height, size=count)
    second = neighbours[first, rng.integers(neighbours.shape[1], size=count)]
    parts = playlists.take(np.column_stack([first, second, rng.integers(playlists.height, size=count)]).ravel())
    shares = rng.uniform(0.1, LARGEST_SHARES, (count, 3)).ravel()
    parts = parts.keep((rng.random(len(parts.ids)) < shares[parts.owners]) | (parts.places == 0))
    return Rows.of(parts.lengths.reshape(count, 3).sum(axis=1), parts.ids, parts.width).distinct()


def build(options):
    chosen, rng = similar.load(options.results), np.random.default_rng(0)
    real = store.load(options.results / "discovery/filtered", Filtered).sequences
    neighbours = nearest(np.arange(real.height), chosen.embedding.embed(real), 100)
    parts = [recombined(real, neighbours, len(block), rng) for block in blocks(options.playlists + QUERIES, 50_000)]
    vectors, queries = np.split(np.concatenate([chosen.embedding.embed(part) for part in parts]), [options.playlists])
    exact = [np.argpartition(-queries[block] @ vectors.T, 10)[:, :10].copy() for block in blocks(QUERIES, 50)]

    settings = store.read_manifest(options.results / "discovery/indexes" / chosen.name)["settings"]
    started = time.process_time()
    about = build_index(vectors, np.arange(len(vectors)), parts[0], options.folder, thread_count(), 0, **settings)
    store.save(about, options.folder, store.origin_of(options.results / "discovery/filtered"), settings)
    np.savez(options.folder / "queries.npz", queries=queries, exact=np.concatenate(exact))
    print(f"{len(vectors):,} {chosen.name} embeddings of {about.dimensions} dimensions, {about.trees} trees")
    print(f"built and checked in {time.process_time() - started:.0f} CPU seconds; search_k {about.search_k}")
    print(f"{(options.folder / FOREST).stat().st_size / 1e9:.2f} GB on disk, {peak_gb():.1f} GB of memory")


def query(options):
    index, saved = Index.load(options.folder), np.load(options.folder / "queries.npz")
    seconds, hits = [], 0
    for vector, exact in zip(saved["queries"], saved["exact"], strict=True):
        started = time.perf_counter()
        found = index.nearest(vector, 10)[0]
        seconds.append(time.perf_counter() - started)
        hits += np.isin(found, exact).sum()
    median, slow = np.percentile(seconds, [50, 99]) * 1000
    print(f"recall@10 {hits / (10 * len(seconds)):.4f} over {len(seconds)} queries")
    print(f"ms a query: mean {np.mean(seconds) * 1000:.2f}, median {median:.2f}, 99th percentile {slow:.2f}")


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    commands = parser.add_subparsers(required=True)
    builder, searcher = commands.add_parser("build"), commands.add_parser("query")
    builder.add_argument("results", type=Path, help="a folder in which discover has run")
    builder.add_argument("--playlists", type=int, default=1_000_000)
    for command, run in ((builder, build), (searcher, query)):
        command.add_argument("folder", type=Path)
        command.set_defaults(run=run)
    options = parser.parse_args()
    options.run(options)


if __name__ == "__main__":
    main()

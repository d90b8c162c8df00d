"""The top-k kernel against sparse_dot_topn and similaripy, on the playlists of a results folder.

pip install '.[bench]'; python -m benchmarks.kernel RESULTS
"""

import sys
import time
from pathlib import Path

import numpy as np
import similaripy
from sparse_dot_topn import sp_matmul_topn

from segue.compiled import thread_count
from segue.data.corpus import Corpus
from segue.data.rows import Rows
from segue.models.kernel import top_product

QUERIES, SEEDS, REPEATS = 2000, 25, 2


def fastest(work):
    times = []
    for _ in range(REPEATS):
        started = time.perf_counter()
        result = work()
        times.append(time.perf_counter() - started)
    return min(times), result


def sorted_scores(rows):
    return rows.weights[np.lexsort((rows.weights, rows.owners))]


def race(name, left, right, k):
    a, b, threads = left.matrix(), right.matrix(), thread_count()
    seconds, ours = fastest(lambda: top_product(left, right, k))
    peers = {
        "sparse_dot_topn": lambda: sp_matmul_topn(a, b, k, sort=True, n_threads=threads),
        "similaripy": lambda: similaripy.dot_product(a, b, k, verbose=False, format_output="csr", num_threads=threads),
    }
    print(f"{name}, top {k}: segue {seconds:.2f} s")
    for peer, work in peers.items():
        theirs, result = fastest(work)
        np.testing.assert_allclose(sorted_scores(Rows.of_matrix(result)), sorted_scores(ours), rtol=1e-4)
        print(f"  {peer} {theirs:.2f} s, {theirs / seconds:.1f} times as long, with equal scores")
    return ours


def main():
    corpus, rng = Corpus.load(Path(sys.argv[1]) / "corpora/full"), np.random.default_rng(0)
    playlists = corpus.playlist_tracks.weighted(corpus.idf[corpus.playlist_tracks.ids])
    holders = playlists.transposed()
    print(f"{playlists.height:,} x {playlists.width:,}, {len(playlists.ids):,} entries, {thread_count()} threads")
    queries = playlists.take(rng.choice(playlists.height, QUERIES, replace=False))
    nearest = race(f"neighbours of {QUERIES} queries", queries.keep(queries.places < SEEDS), holders, 1000)
    race("their tracks", nearest, playlists, 500)
    race(f"neighbours of {QUERIES} seeds", holders.take(rng.choice(np.unique(queries.ids), QUERIES)), playlists, 100)


if __name__ == "__main__":
    main()

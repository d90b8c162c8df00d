"""Scoring and the weight search on 10,000 queries: a results folder's LARGE1, repeated as needed.

python -m benchmarks.evaluation RESULTS, after the target `evaluate`
"""

import sys
import time
from pathlib import Path

import numpy as np

from segue.data import store
from segue.data.corpus import Corpus
from segue.data.masking import Answers
from segue.data.queries import Queries
from segue.data.ranking import Ranking
from segue.data.samples import TUNING
from segue.evaluation.metrics import accuracy
from segue.hybrids.tuned import Tuned
from segue.hybrids.tuning import tune


def main():
    results = Path(sys.argv[1])
    queries, tuned = store.load(results / f"queries/{TUNING}", Queries), store.load(results / "hybrids/tuned", Tuned)
    settings, artists = (
        store.read_manifest(results / "hybrids/tuned")["settings"],
        Corpus.load(results / "corpora/local").track_artists,
    )
    rows = np.arange(10_000) % len(queries)
    hidden = store.load(results / f"answers/{TUNING}", Answers).hidden.take(rows)
    rankings = {part: Ranking.load([results / f"rankings/{TUNING}/{part}/1-of-1"]).take(rows) for part in tuned.parts}
    timed = {
        "scoring": lambda: accuracy(rankings[tuned.parts[0]].tracks, hidden, artists),
        "weight search": lambda: tune(
            queries.take(rows), hidden, rankings, tuned.by_title, settings["evaluations"], settings["caution"]
        ),
    }
    for name, work in timed.items():
        started = time.perf_counter()
        work()
        print(f"{name}: {time.perf_counter() - started:.2f} s")


if __name__ == "__main__":
    main()

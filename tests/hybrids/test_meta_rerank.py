from dataclasses import replace
from math import sqrt

import numpy as np
import polars as pl
import pytest

from segue.data.ranking import Ranking
from segue.data.rows import Rows
from segue.hybrids.meta_rerank import MetaRerank
from tests.support import corpus_of, queries_of

CORPUS = corpus_of([list(range(8))])
# Scaled, the seeds 0 and 1 are (1, 0, 0), track 2 is (0, 1, 1), 3 is (1, 1, 0) and 4 is (1, 0, 0). 5 lacks its tempo.
TABLE = pl.DataFrame(
    {
        "track": range(6),
        "energy": [0.9, 0.9, 0.1, 0.9, 0.9, 0.9],
        "loudness": [-30.0, -30, -5, -5, -30, -30],
        "tempo": [60.0, 60, 180, 60, 60, None],
    }
)
RERANKER = MetaRerank.of("base", TABLE, 8)
BASE = Ranking(np.array([[2, 5, 3, 4, 6]], np.int32), np.array([[0, -1, -2, -3, -10]], np.float32))


def test_equation_5_on_negative_scores_with_the_lists_mean_for_a_track_without_features():
    result = RERANKER.combine(queries_of(CORPUS, [[0, 1, 7]]), {"base": BASE})
    assert result.tracks.tolist() == [[5, 4, 3, 2, 6]]
    assert result.scores[0] == pytest.approx([0.9 * (1 + (sqrt(0.5) + 1) / 3), 0.7 * 2, 0.8 * (1 + sqrt(0.5)), 1, 0])


@pytest.mark.parametrize("seeds", [[], [0], [0, 7], [0, 1, 2]])
def test_seeds_that_are_few_or_unalike_change_nothing(seeds):
    assert np.array_equal(RERANKER.combine(queries_of(CORPUS, [seeds]), {"base": BASE}).tracks, BASE.tracks)


def test_the_threshold_is_the_mean_standard_deviation_and_is_tuned():
    queries = queries_of(CORPUS, [[0, 3]])
    changed = [
        replace(RERANKER, threshold=sqrt(0.5) / 3 + gap).combine(queries, {"base": BASE}).tracks[0, 0] != 2
        for gap in (-0.001, 0.001)
    ]
    assert changed == [False, True]
    assert [RERANKER.tuned([0.1, 0.3], queries, Rows.of([1], [hidden], 8), BASE).threshold for hidden in (2, 3)] == [
        0.1,
        0.3,
    ]

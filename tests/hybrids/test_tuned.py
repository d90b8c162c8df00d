import numpy as np
import pytest

from segue.data.ranking import Ranking
from segue.hybrids.tuned import SEED_COUNTS, Tuned
from tests.support import corpus_of, queries_of

QUERIES = queries_of(corpus_of([list(range(10))]), [[9]])
PARTS = {
    "sure": Ranking(np.array([[0, 1, 2, 3, 4]], np.int32), np.array([[9, 1, 1, 1, 1]], np.float32)),
    "flat": Ranking(np.array([[5, 6, 7, 8, 4]], np.int32), np.array([[3, 3, 3, 3, 1]], np.float32)),
}
FIELDS = list(PARTS), np.zeros(2, bool), np.tile([0.4, 0.6], (len(SEED_COUNTS), 1))


def test_a_flat_list_does_not_bury_the_track_that_another_is_sure_of():
    mixed = Tuned(*FIELDS, unit_lists=True).combine(QUERIES, PARTS)
    assert mixed.tracks.tolist() == [[0, 5, 6, 7, 8]]
    assert mixed.scores[0] == pytest.approx([0.4, 0.3, 0.3, 0.3, 0.3])


def test_weights_of_the_former_release_keep_their_scale():
    assert Tuned(*FIELDS).combine(QUERIES, PARTS).scores[0] == pytest.approx([0.6, 0.6, 0.6, 0.6, 0.4])

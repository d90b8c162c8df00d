import numpy as np
import pytest

from segue.data.rows import Rows
from segue.embeddings.traits import Traits

# Track 4 has no artist, and track 5 is in no training playlist.
ARTISTS = np.array([0, 0, 1, 2, -1, 0])
TRAINING = Rows.of([3, 2, 3], [0, 1, 2, 0, 3, 0, 2, 4], 6)
PLAYLISTS = Rows.of([4, 1, 0], [0, 1, 4, 5, 3], 6)


def test_traits_by_hand():
    expected = [[4 * 2 * 2, 5 * 5 * 1, (1 / 3 + 0.02) ** 3], [2**3, 2**3, 0.02**3], [1, 1, 0.02**3]]
    assert Traits.fit(TRAINING, ARTISTS, 0.1).values(PLAYLISTS) == pytest.approx(np.log(expected) / 3)


def test_the_cosine_adds_the_agreement_of_each_trait_to_that_of_the_music():
    traits = Traits.fit(TRAINING, ARTISTS, 0.1)
    first, second, empty = traits.appended(np.array([[1, 0], [0.6, 0.8], [0, 0]]), PLAYLISTS)
    gaps = np.subtract(*traits.values(PLAYLISTS)[:2]) / traits.values(TRAINING).std(axis=0)
    assert first @ second == pytest.approx((0.6 + 0.1 * np.cos(0.6 * gaps).sum()) / 1.3, abs=1e-6)
    assert not empty.any()


def test_a_corpus_without_artists_has_one_trait():
    assert Traits.fit(TRAINING, np.full(6, -1), 0.1).appended(np.eye(3), PLAYLISTS).shape == (3, 5)

"""RP3beta and iALS against dense implementations of their definitions."""

import numpy as np
import pytest

from segue.models import ials
from segue.models.ials import IALS, Side, half_step
from segue.models.rp3beta import RP3beta
from tests.support import corpus_of, queries_of, random_playlists

CORPUS = corpus_of(random_playlists(0, 60, 150, 25)[0])
QUERIES = queries_of(CORPUS, random_playlists(99, 6, 150, 8)[0])
RATINGS = CORPUS.playlist_tracks.matrix().toarray().astype(float)
SEEDS = QUERIES.seed_sets.matrix().toarray().astype(float)
SMALL = IALS.Settings(factors=6, confidence=10, regularisation=5)


def table_of(model):
    return model.rank(QUERIES, 500).rows(RATINGS.shape[1]).matrix().toarray()


def least_squares(ratings, fixed, ridge):
    weights = 1 + SMALL.confidence * ratings
    return np.array(
        [np.linalg.solve(fixed.T * c @ fixed + ridge, fixed.T @ (c * r)) for c, r in zip(weights, ratings, strict=True)]
    )


@pytest.mark.parametrize(("alpha", "beta"), [(1, 0), (0.5, 0.15)])
def test_rp3beta_is_a_walk_from_tracks_through_playlists(alpha, beta):
    counts = RATINGS.sum(axis=0)
    to_playlists, to_tracks = (RATINGS / counts).T, RATINGS / RATINGS.sum(axis=1, keepdims=True)
    expected = SEEDS @ to_playlists**alpha @ to_tracks**alpha / counts**beta * (1 - SEEDS)
    assert table_of(RP3beta.fit(CORPUS, RP3beta.Settings(alpha=alpha, beta=beta))) == pytest.approx(expected, rel=1e-4)


def test_half_steps_are_weighted_least_squares(monkeypatch):
    monkeypatch.setattr(ials, "FITTING_STEPS", 30)
    expected = np.random.default_rng(0).normal(size=(RATINGS.shape[1], 6))
    side = Side(expected.astype(np.float32), np.eye(6)).whitened(SMALL.regularisation)
    for ratings in [CORPUS.playlist_tracks, CORPUS.playlist_tracks.transposed()] * 2:
        expected = least_squares(ratings.matrix().toarray(), expected, SMALL.regularisation * np.eye(6))
        side = half_step(ratings, side, SMALL)
        assert side.vectors @ side.basis == pytest.approx(expected, abs=2e-3)


def test_a_query_is_folded_in_as_a_playlist_would_be():
    model = IALS.fit(CORPUS, SMALL)
    tracks = model.tracks.of_items(np.arange(RATINGS.shape[1])).astype(float)
    # In the whitened basis, the ridge is what the tracks' Gram matrix lacks of the identity.
    expected = least_squares(SEEDS, tracks, np.eye(6) - tracks.T @ tracks) @ tracks.T * (1 - SEEDS)
    assert table_of(model) == pytest.approx(expected, abs=1e-3)


def test_the_few_steps_of_a_fit_come_close_to_exact_ones(monkeypatch):
    quick = table_of(IALS.fit(CORPUS, SMALL))
    monkeypatch.setattr(ials, "FITTING_STEPS", 30)
    assert np.corrcoef(quick.ravel(), table_of(IALS.fit(CORPUS, SMALL)).ravel())[0, 1] > 0.98


def test_the_most_played_tracks_get_vectors_though_the_sample_lacks_some():
    model = IALS.fit(CORPUS, SMALL.model_copy(update={"most_tracks": 100, "most_playlists": 8}))
    assert sorted(model.tracks.items) == sorted(CORPUS.chart[:100])

from itertools import pairwise, starmap

import numpy as np
import pytest
import torch
from torch.nn.functional import logsigmoid

from segue.data.rows import Rows
from segue.data.vectors import nearest, unit
from segue.embeddings.word2vec import train_track_vectors
from segue.embeddings.word2vec_steps import bag_of_words_steps, skip_gram_steps


@pytest.mark.parametrize("descend", [skip_gram_steps, bag_of_words_steps])
def test_the_steps_are_those_that_autograd_would_take(descend):
    rng, starts = np.random.default_rng(0), np.array([0, 5, 6, 9])
    targets = np.array([rng.permutation(8)[:3] for _ in range(9)], np.uint32)
    reaches, rates = rng.integers(1, 4, 9), rng.uniform(0.1, 0.5, 9).astype(np.float32)
    tables = rng.standard_normal((2, 8, 5), np.float32)
    expected = torch.tensor(tables, requires_grad=True)
    for playlist in starmap(range, pairwise(starts)):
        for entry in playlist:
            context = [int(targets[each, 0]) for each in playlist if 0 < abs(each - entry) <= reaches[entry]]
            for bag in [[track] for track in context] if descend is skip_gram_steps else [context] * bool(context):
                scores = expected[1, targets[entry].tolist()] @ expected[0, bag].mean(0)
                loss = -logsigmoid(scores[0]) - logsigmoid(-scores[1:]).sum()
                (gradient,) = torch.autograd.grad(loss, expected)
                gradient[0] *= len(bag)
                expected.data -= rates[entry] * gradient
    descend(starts, targets, reaches, rates, *tables)
    np.testing.assert_allclose(tables, expected.detach(), atol=1e-4)


@pytest.mark.parametrize("skip_gram", [True, False])
def test_a_tracks_nearest_are_those_that_it_is_played_with(settings, skip_gram):
    rng = np.random.default_rng(0)
    # Track `t` belongs to the theme `t % 7`, and the first 21 are never played.
    ids = 7 * rng.integers(3, 23, (700, 12)) + np.arange(700)[:, None] % 7
    playlists = Rows.of([12] * 700, ids.ravel(), 161)
    tracks = train_track_vectors(playlists, 0, **settings["word2vec"] | {"skip_gram": skip_gram})
    played = np.flatnonzero(tracks.rows >= 0)
    assert played.tolist() == list(range(21, 161))
    found = nearest(np.arange(len(played)), unit(tracks.vectors.astype(np.float32)), 5)
    assert np.mean(played[found] % 7 == played[:, None] % 7) > 0.95

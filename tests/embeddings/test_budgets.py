"""The limits that only a large corpus reaches."""

import numpy as np
import pytest

from segue.embeddings import genres
from segue.embeddings.contrastive import Contrastive
from segue.embeddings.word2vec import train_track_vectors
from segue.evaluation.discovery_tasks import Exam


@pytest.mark.parametrize(("share", "epochs", "rate"), [(0.1, 1, 0.025 * 12**0.5), (3.5, 3, 0.05)])
def test_word2vec_runs_the_epochs_that_fit_its_budget(material, settings, share, epochs, rate):
    def vectors(**changes):
        return train_track_vectors(material.training, 0, **settings["word2vec"] | changes).vectors

    budgeted = vectors(most_entries=int(share * len(material.training.ids)))
    assert np.array_equal(budgeted, vectors(epochs=epochs, learning_rate=rate))
    assert not np.array_equal(budgeted, material.tracks.vectors)


def test_contrastive_training_stops_at_its_budget(material, settings):
    budgeted = Contrastive.fit(material, **settings["contrastive"] | {"most_playlists": 2 * material.training.height})
    assert np.array_equal(
        budgeted.vectors, Contrastive.fit(material, **settings["contrastive"] | {"epochs": 2}).vectors
    )


def test_a_small_pool_keeps_every_test_playlist(corpus, data):
    titles, labels, tests = corpus.titles.gather(data.playlists), np.full(len(data.playlists), -1), len(data.test)
    for pool, size in ((1, tests), (tests + 30, tests + 30)):
        exam = Exam.of(data, titles, labels, pool, 5, 0)
        assert exam.pool.height == size
        assert np.array_equal(exam.pool.take(np.arange(tests)).ids, data.sequences.take(data.test).ids)


def test_tracks_beyond_the_clustered_sample_get_labels(data, material, settings, monkeypatch):
    monkeypatch.setattr(genres, "SAMPLE", 50)
    votes = np.eye(genres.OTHER + 1, dtype=np.float32)[np.zeros(len(material.tracks.vectors), int)]
    found = genres.annotate(data.sequences, material.tracks, votes, 0, clusters=5, coverage=0, majority=0, agreement=0)
    assert found.counts["tracks"].sum() == len(votes) > 50

from dataclasses import replace

import numpy as np
import pytest
import torch

from segue.data import store
from segue.data.rows import Rows
from segue.embeddings.contrastive import Contrastive
from segue.embeddings.contrastive_training import info_nce, two_parts
from segue.embeddings.embedding import load_embedding
from segue.embeddings.sif import Sif
from segue.evaluation.halves import halves, reciprocal_ranks


@pytest.fixture(params=["contrastive", "sif", "seq2seq", "seq2seq_bidirectional"])
def embedding(request, embeddings):
    return embeddings[request.param]


def test_unseen_playlists_find_their_other_halves_far_above_chance(embedding, data):
    test = data.sequences.take(data.test)
    chance = np.mean(1 / np.arange(1, test.height + 1))
    assert reciprocal_ranks(embedding.embed, *halves(test)).mean() > 2 * chance


def test_a_playlist_has_one_unit_vector_alone_or_in_a_batch(embedding, data):
    together = embedding.embed(data.sequences.take(data.test))
    alone = [embedding.embed(data.sequences.take(data.test[[i]]))[0] for i in range(8)]
    np.testing.assert_allclose(together[:8], alone, atol=1e-5)
    np.testing.assert_allclose(np.linalg.norm(together, axis=1), 1, atol=1e-5)


def test_a_playlist_without_tracks_is_zero(embedding, data):
    tracks, width = data.sequences.row(0), data.sequences.width
    assert embedding.embed(Rows.of([0, len(tracks), 0], tracks, width)).any(axis=1).tolist() == [False, True, False]
    assert not embedding.embed(Rows.of([0], [], width)).any()


def test_saving_changes_nothing(embedding, corpus, data, tmp_path):
    store.save(embedding, tmp_path, corpus.origin)
    test = data.sequences.take(data.test)
    np.testing.assert_array_equal(load_embedding(tmp_path, corpus.origin).embed(test), embedding.embed(test))


def test_only_training_tracks_have_vectors(material):
    assert np.flatnonzero(material.tracks.rows >= 0).tolist() == sorted(set(material.training.ids.tolist()))


def test_sif_follows_its_definition(material):
    tracks, a = material.tracks, 1e-3

    def means(playlists):
        rows = [[r for r in tracks.rows[playlists.row(i)] if r >= 0] for i in range(playlists.height)]
        weighted = (a / (a + tracks.counts / len(material.training.ids)))[:, None] * tracks.vectors
        return np.array([weighted[each].mean(axis=0) for each in rows])

    first = np.linalg.svd(means(material.training), full_matrices=False).Vh[0]
    expected = means(material.validation) - np.outer(means(material.validation) @ first, first)
    found = Sif.fit(replace(material, judge=lambda _: 0), [a], [1]).embed(material.validation)
    np.testing.assert_allclose(found, expected / np.linalg.norm(expected, axis=1, keepdims=True), atol=1e-3)


def test_sif_keeps_the_settings_that_the_judge_prefers(material):
    picky = replace(material, judge=lambda sif: -abs(len(sif.common) - 2))
    assert len(Sif.fit(picky, [1e-3], [0, 2, 4]).common) == 2


def test_contrastive_training_lowers_the_held_out_loss(embeddings, material, settings, data):
    still = settings["contrastive"] | {"learning_rate": 0, "projection_rate": 0}
    parts = two_parts(data.sequences.take(data.test), 1, np.random.default_rng(0))
    trained, start = (
        info_nce(torch.from_numpy(each.embed(parts)), still["temperature"])
        for each in (embeddings["contrastive"], Contrastive.fit(material, **still))
    )
    assert trained < start


def test_a_rare_track_counts_through_its_artist(embeddings, material):
    known = material.tracks.rows >= 0
    rare = np.flatnonzero(~known & np.isin(material.track_artists, material.track_artists[known]))[:1]
    query = Rows.of([1], rare, len(known))
    assert embeddings["contrastive"].embed(query).any()
    assert not embeddings["sif"].embed(query).any()


def test_contrastive_needs_no_artists(material, settings):
    anonymous = replace(material, track_artists=np.full_like(material.track_artists, -1))
    embedding = Contrastive.fit(anonymous, **settings["contrastive"])
    assert len(embedding.vectors) == len(material.tracks.vectors)
    assert embedding.embed(material.validation).any(axis=1).all()


def test_the_two_parts_lie_on_either_side_of_a_cut():
    parts = two_parts(Rows.of([10, 20], range(30), 30), 1, np.random.default_rng(0))
    assert [*parts.row(0), *parts.row(2)] == list(range(10))
    assert [*parts.row(1), *parts.row(3)] == list(range(10, 30))
    assert parts.lengths.min() >= 3

import pytest
import torch

from segue.classes import class_named
from segue.data.filtering import filtered
from segue.embeddings.embedding import Material
from segue.embeddings.registry import declared_embeddings
from segue.embeddings.word2vec import train_track_vectors
from segue.evaluation.halves import halves, reciprocal_ranks
from segue.pipeline.config import merged
from tests.support import corpus_of, random_playlists

SMALL = {
    "word2vec": {"dimensions": 16, "window": 10},
    "contrastive": {"batch": 64},
    "seq2seq": {"hidden": 16, "negatives": 16, "epochs": 2},
}

torch.set_num_threads(1)


@pytest.fixture(scope="session")
def settings(defaults):
    return merged(defaults["discover"], SMALL)


@pytest.fixture(scope="session")
def corpus():
    return corpus_of(*random_playlists(0, 600, 1200, 50))


@pytest.fixture(scope="session")
def data(corpus, settings):
    return filtered(corpus, settings["filter"], settings["held_out"], 0)


@pytest.fixture(scope="session")
def material(corpus, data, settings, tmp_path_factory):
    folder = tmp_path_factory.mktemp("material")
    training, validation = data.sequences.take(data.training), data.sequences.take(data.validation)
    tracks = train_track_vectors(training, 0, **settings["word2vec"])

    def judge(embedding):
        return reciprocal_ranks(embedding.embed, *halves(validation)).mean()

    return Material(training, validation, tracks, corpus.track_artists, judge, folder / "checkpoint.npz", 0)


@pytest.fixture(scope="session")
def embeddings(material, settings):
    declared = declared_embeddings(settings)
    return {name: class_named(each.code).fit(material, **each.settings) for name, each in declared.items()}

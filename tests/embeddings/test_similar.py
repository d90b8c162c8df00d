import json
import re
import shutil
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest
from annoy import AnnoyIndex

from segue.data import store
from segue.data.rows import Rows
from segue.embeddings import similar
from segue.embeddings.choice import Choice
from segue.embeddings.index import FOREST, Index, build_index
from segue.embeddings.sif import Sif
from segue.errors import InputError
from tests.support import ROOT


@pytest.fixture(scope="module")
def built(corpus, data, embeddings, tmp_path_factory):
    results = tmp_path_factory.mktemp("built")
    corpus.save(results / "corpora/full")
    store.save(Choice.of({"sif": 0.1, "contrastive": 0.2}), results / "discovery/choice", corpus.origin)
    for name, embedding in embeddings.items():
        store.save(embedding, results / "discovery/embeddings" / name, corpus.origin)
        folder, vectors = results / "discovery/indexes" / name, embedding.embed(data.sequences)
        store.save(build_index(vectors, data.playlists, data.sequences, folder, 1, 0, 10, 1.0), folder, corpus.origin)
    return results


@pytest.fixture
def results(built, tmp_path):
    return shutil.copytree(built, tmp_path / "a copy [1]")


@pytest.mark.parametrize("name", [None, "sif", "seq2seq_bidirectional"])
def test_the_answer_is_that_of_exact_search(results, data, embeddings, name):
    vectors = embeddings[name or "contrastive"].embed(data.sequences)
    cosines = vectors @ vectors[7]
    best = np.argsort(-cosines)[:5]
    playlists, similarities = similar.load(results, name).nearest(data.sequences.row(7), 5)
    assert playlists.tolist() == data.playlists[best].tolist()
    np.testing.assert_allclose(similarities, cosines[best], atol=1e-5)


def test_repeats_and_unknown_tracks_are_passed_over(results, data):
    finder, tracks = similar.load(results), data.sequences.row(0)
    np.testing.assert_array_equal(finder.nearest([-1, *tracks, tracks[0], 10**9], 5), finder.nearest(tracks, 5))


def test_asking_for_more_than_there_are_gives_all(results, data):
    assert sorted(similar.load(results).nearest(data.sequences.row(0), 10**12)[0]) == data.playlists.tolist()


def test_threads_get_the_same_answers(results, data):
    finder = similar.load(results)

    def ask(row):
        return finder.nearest(data.sequences.row(row), 5)[0].tolist()

    with ThreadPoolExecutor(4) as pool:
        assert list(pool.map(ask, range(40))) == list(map(ask, range(40)))


@pytest.mark.parametrize("tracks", [[], [-1]])
def test_a_query_with_no_known_track_is_told_so(results, tracks):
    with pytest.raises(InputError, match="knows none of these tracks"):
        similar.load(results).nearest(tracks, 5)


def test_an_index_of_other_settings_is_refused(results, material, corpus):
    store.save(Sif.fit(material, [1e-6], [3]), results / "discovery/embeddings/sif", corpus.origin)
    with pytest.raises(InputError, match="other data or settings"):
        similar.load(results, "sif")


@pytest.mark.parametrize("field", [{"dimensions": {"json": 8}}, {"metric": {"json": "euclidean"}}])
def test_a_forest_that_is_not_as_described_is_refused(results, field):
    path = results / "discovery/indexes/sif" / store.MANIFEST
    manifest = json.loads(path.read_bytes())
    manifest["value"]["fields"] |= field
    path.write_text(json.dumps(manifest))
    with pytest.raises(InputError, match="rebuild=true"):
        similar.load(results, "sif")


def test_what_is_missing_is_named(results, tmp_path):
    with pytest.raises(InputError, match="build the target discover"):
        similar.load(tmp_path)
    with pytest.raises(InputError, match="it has contrastive, seq2seq"):
        similar.load(results, "../choice")
    (results / "discovery/indexes/sif" / FOREST).unlink()
    with pytest.raises(InputError, match="is missing"):
        similar.load(results, "sif")


def test_the_default_imports_no_heavy_library(results):
    code = "import sys; from segue.embeddings.similar import load; load(sys.argv[1]); print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", code, results], cwd=ROOT / "workflow", text=True)
    assert not {"torch", "numba", "sklearn"} & set(loaded.split())


def test_the_search_is_widened_until_it_reaches_the_recall(tmp_path):
    vectors = np.random.default_rng(0).standard_normal((2000, 24), np.float32)
    vectors /= np.linalg.norm(vectors, axis=1, keepdims=True)
    about = build_index(vectors, np.arange(2000), Rows.of([1], [0], 1), tmp_path, 1, 0, 4, 0.97)
    store.save(about, tmp_path, store.Origin("", "", True))
    index = Index.load(tmp_path)
    hits = [np.isin(index.nearest(vector, 11)[0][1:], np.argsort(-vectors @ vector)[:11]) for vector in vectors[:300]]
    assert about.search_k > 400
    assert about.recall >= 0.97
    assert np.mean(hits) == pytest.approx(about.recall, abs=0.02)


def test_an_annoy_that_finds_one_neighbour_is_blamed_and_not_the_recall(tmp_path, monkeypatch):
    class Miscompiled(AnnoyIndex):
        def get_nns_by_vector(self, *_, **__):
            return [0], [1.0]

    monkeypatch.setattr("segue.embeddings.index.AnnoyIndex", Miscompiled)
    with pytest.raises(InputError, match="compiled it with -ffast-math") as refusal:
        build_index(np.eye(20, dtype=np.float32), np.arange(20), Rows.of([1], [0], 1), tmp_path, 1, 0, 4, 0.97)
    flags = re.search(r"ANNOY_COMPILER_ARGS=(\S+)", str(refusal.value))[1]
    assert f"ANNOY_COMPILER_ARGS ?= {flags}$(" in (ROOT / "Makefile").read_text()


def test_an_index_of_fewer_playlists_than_dimensions_loads(tmp_path):
    vectors = np.eye(5, 16, dtype=np.float32)
    about = build_index(vectors, np.arange(5), Rows.of([1], [0], 1), tmp_path, 1, 0, 4, 0.97)
    store.save(about, tmp_path, store.Origin("", "", True))
    assert Index.load(tmp_path).nearest(vectors[3], 1)[0].tolist() == [3]


@pytest.mark.parametrize("folder", ["embeddings/sif", "indexes/sif", "choice"])
def test_what_was_made_before_the_corpus_changed_never_answers(results, folder):
    name = None if folder == "choice" else "sif"
    similar.load(results, name)
    path = results / "discovery" / folder / store.MANIFEST
    manifest = json.loads(path.read_bytes())
    manifest["origin"]["corpus"] = "other titles"
    path.write_text(json.dumps(manifest))
    with pytest.raises(InputError, match=f"{folder} was fitted to another corpus.*rebuild=true"):
        similar.load(results, name)

"""A results folder that release 0.1.0 built from synthetic playlists, copied without its inputs.

Its `answers.json` holds what that release answered to one query.
"""

import json
import os
import shlex
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

import segue
from segue.data.layout import Layout
from segue.data.queries import Queries
from segue.embeddings import similar
from segue.errors import InputError
from segue.methods import REGISTRY, config_of, declared
from segue.pipeline.config import load_config
from tests.support import ROOT, uri


@pytest.fixture
def results(tmp_path):
    # The space must survive the printed command.
    shutil.unpack_archive(Path(__file__).with_name("results_format_1.tar.xz"), tmp_path / "my results", "xztar")
    return tmp_path / "my results"


def answered(results, method):
    model = segue.load(results, method)
    return model.rank(Queries.single(model.corpus, [uri(70)], "road trip"), 10).tracks[0].tolist()


def refused_command(results, method):
    with pytest.raises(InputError, match="own corpus with: segue run") as refusal:
        segue.load(results, method)
    assert "\n" not in str(refusal.value)
    return shlex.split(str(refusal.value).partition("with: segue ")[2])


def test_it_answers_as_it_did(results):
    answers = json.loads((results / "answers.json").read_bytes())
    assert similar.load(results).nearest([70, 71, 72], 5)[0].tolist() == answers.pop("similar")
    for method in answers.keys() - {"main"}:
        assert answered(results, method) == answers[method], method
    assert segue.load(results, "switch").recommend(n=1)["playlist_id"].n_unique() == 299


@pytest.mark.long
def test_the_printed_command_rebuilds_what_is_refused_from_the_folders_own_corpus(results):
    corpus = {file: file.read_bytes() for file in Layout(results).corpus().iterdir()}
    near, main = (Layout(results).model("full", name) for name in ("near", "main"))
    (near / "index.idf.npy").write_bytes((near / "index.idf.npy").read_bytes()[:500])
    command = refused_command(results, "near")
    assert refused_command(results, "main") == command
    done = subprocess.run(
        [sys.executable, "-m", "segue", *command, "--cores", "2", "--", near, main],
        cwd=results.parent,
        env=os.environ | {"PYTHONPATH": str(ROOT / "workflow")},
        capture_output=True,
        text=True,
    )
    assert done.returncode == 0, done.stderr
    assert answered(results, "near") == json.loads((results / "answers.json").read_bytes())["near"]
    assert len(set(answered(results, "main")) - {-1}) == 10
    assert {file: file.read_bytes() for file in Layout(results).corpus().iterdir()} == corpus


def test_a_damaged_corpus_names_the_command_that_reads_the_inputs(results):
    entries = Layout(results).corpus() / "entries.parquet"
    entries.write_bytes(entries.read_bytes()[:1000])
    with pytest.raises(
        InputError, match=r"entries\.parquet is cut short.*--config playlists=/elsewhere/playlists\.csv"
    ):
        segue.load(results, "switch")


def test_the_command_keeps_the_folders_settings_and_asks_for_those_that_it_cannot_know(results):
    layout = Layout(results)
    shutil.copytree(layout.model("full", "near"), layout.model("full", "s_knn_searched"))
    for name in ("near", "s_knn_searched"):
        (layout.model("full", name) / "index.idf.npy").unlink()
    assert "als_mf: {factors: 8}" in " ".join(refused_command(results, "near"))
    with pytest.raises(InputError, match="add the config that declares s_knn_searched to: segue run"):
        segue.load(results, "s_knn_searched")


def test_stored_settings_give_the_config_that_made_them():
    given = {
        "methods": {"weighted_tracks": {"weights": {"als_mf": 0, "near": 1}}, "item_cf": {"scale_idf": False}},
        "variants": {"near": {"method": "s_knn", "neighbours": 9}, "top": {"method": "popularity"}},
    }

    def methods(config):
        return {
            name: each.without(()) for name, each in declared(load_config(ROOT, config | {"playlists": "x"})).items()
        }

    made = methods(given)
    manifests = {name: {"settings": each.settings, "value": {"class": each.code}} for name, each in made.items()}
    foreign = {"theirs": {"settings": {}, "value": {"class": "theirs:Model"}}}
    assert methods(config_of(manifests | foreign)) == made
    assert not config_of({name: manifests[name] for name in REGISTRY})["variants"]

"""Titles with an encoder, in the library, the commands, the API and the workflow."""

import gzip
import json
import shutil
import sys

import numpy as np
import polars as pl
import pytest

import segue
from segue.app.advisor import Advisor
from segue.app.api import create_app
from segue.app.cli import main
from segue.titles.encoder import ARCHITECTURES, Encoder
from segue.titles.sounds import Sounds
from tests.support import snakemake, write_challenge
from tests.titles.test_words import listed
from tests.titles.tiny_encoder import write_encoder


@pytest.fixture
def saved(multilingual, tmp_path):
    multilingual.save(tmp_path / "model")
    return tmp_path / "model"


@pytest.mark.parametrize(
    ("title", "matched_by", "known"),
    [
        ("weihnachten", "meaning", "Christmas"),
        ("크리스마스", "meaning", "Christmas"),
        ("VERANO", "meaning", "summer"),
        ("컨트리", "sound", "country"),
        ("roadtrip", "words", "road trip"),
        ("party", "title", "party"),
    ],
)
def test_a_title_gets_the_list_of_the_one_that_it_means(multilingual, plain, title, matched_by, known):
    assert multilingual.understand(title).row(0)[1:3] == (matched_by, [known])
    assert listed(multilingual, title) == listed(plain, known)
    assert listed(multilingual, title, literal_titles=True) == listed(plain, title, literal_titles=True)


def test_what_the_encoder_cannot_read_matches_nothing(multilingual):
    assert multilingual.understand(["xqzvk", "🦆", "", None])["matched_by"].to_list() == [None] * 4


def test_loanwords_sound_like_their_source():
    sounds = Sounds.of([("jazz", 9), ("rock", 9), ("reggae", 9), ("hip hop", 9), ("country", 9), ("adele", 1)])
    heard = {"джаз": "jazz", "рок": "rock", "힙합": "hip hop", "カントリー": "country", "아델": "adele", "여름": None}
    assert {word: sounds.like(word) for word in heard} == heard


def test_the_encoder_outlasts_saving_and_a_refresh_and_reads_only_the_commonest(playlists, encoder, plain, tmp_path):
    own = shutil.copytree(encoder, tmp_path / "encoder")
    plain.with_title_encoder(own, encoded_titles=5).save(tmp_path / "model")
    shutil.rmtree(own)
    newer = playlists.with_columns(playlist_name=pl.col("playlist_name").replace(["Christmas", "chill"], "Navidad"))
    model = segue.load(tmp_path / "model").refreshed(newer)
    assert model.understand("Weihnachten")["understood_as"].to_list() == [["Navidad"]]
    assert len(model.meanings.vectors) == 5


def test_the_command_and_the_api_say_what_they_understood(saved, plain, capsys):
    note = 'By its meaning, the title was understood as "Christmas".'
    answer = create_app(Advisor(saved)).test_client().post("/api/continue", json={"title": "Weihnachten", "n": 10}).json
    assert answer["understanding"] == {"matched_by": "meaning", "understood_as": ["Christmas"]}
    assert (answer["notes"], [row["uri"] for row in answer["tracks"]]) == ([note], listed(plain, "Christmas"))
    assert main(["continue", "--title", "Weihnachten", "--results", str(saved)]) == 0
    assert note in capsys.readouterr().err


@pytest.mark.parametrize("architecture", ARCHITECTURES)
def test_vectors_are_the_librarys_own_with_a_dense_layer_too(tmp_path, architecture):
    from sentence_transformers import SentenceTransformer
    from sentence_transformers.base.modules import Dense

    folder, texts = (
        write_encoder(tmp_path, Dense(32, 6), architecture=architecture),
        ["road trip songs", "fiesta", "sad summer", "rock"],
    )
    expected = SentenceTransformer(str(folder)).encode(texts, normalize_embeddings=True)
    assert expected.shape == (4, 6)
    assert np.allclose(Encoder.fetch(folder).encode(pl.Series(texts)), expected, atol=1e-5)


def test_a_stored_encoder_cannot_name_code(saved, tmp_path):
    manifest, mark = saved / "meanings/manifest.json", tmp_path / "ran"
    assert {file.suffix for file in manifest.parent.iterdir()} == {".json", ".npy", ".parquet"}
    (manifest.parent / "own.py").write_text(f"open({str(mark)!r}, 'w')")
    stored = json.loads(manifest.read_text())
    fields = stored["value"]["fields"]["encoder"]["fields"]
    named = {
        "auto_map": {"AutoModel": "own.Model"},
        "_name_or_path": str(manifest.parent),
        "attn_implementation": "own",
    }
    fields["config"]["json"] |= named
    manifest.write_text(json.dumps(stored))
    assert segue.load(saved).understand("Weihnachten")["matched_by"][0] == "meaning"
    fields["architecture"]["json"] = "timm_wrapper"
    manifest.write_text(json.dumps(stored))
    with pytest.raises(segue.InputError, match="is a timm_wrapper; segue runs bert"):
        segue.load(saved).understand("Weihnachten")
    assert not mark.exists()


def test_what_is_no_usable_encoder_is_refused_by_name(plain, playlists, encoder, tmp_path, monkeypatch):
    import torch

    with pytest.raises(segue.InputError, match="there is no folder"):
        plain.with_title_encoder(str(tmp_path / "absent"))
    pickled = shutil.copytree(encoder, tmp_path / "pickled")
    (pickled / "model.safetensors").unlink()
    torch.save({}, pickled / "pytorch_model.bin")
    with pytest.raises(segue.InputError, match=r"pickled cannot be loaded: .*safetensors"):
        plain.with_title_encoder(pickled)
    with pytest.raises(segue.InputError, match="needs titles in words"):
        segue.fit(playlists.drop("playlist_name"), "popularity", title_encoder=encoder)
    monkeypatch.setitem(sys.modules, "sentence_transformers", None)
    with pytest.raises(segue.InputError, match=r"pip install '\.\[titles\]'"):
        plain.with_title_encoder(encoder)


@pytest.mark.long
def test_the_workflow_recommends_by_meaning_submits_by_letters_and_refreshes(playlists, encoder, plain, tmp_path):
    playlists.write_parquet(tmp_path / "monday.parquet")
    playlists.with_columns(pl.col("playlist_name").replace("Christmas", "Navidad")).write_parquet(
        tmp_path / "tuesday.parquet"
    )
    own, challenge = (
        shutil.copytree(encoder, tmp_path / "encoder"),
        write_challenge(tmp_path / "new.json", [[]], ["Weihnachten"]),
    )
    table, submission = "out/recommendations/string_match.parquet", "out/submissions/string_match.csv.gz"
    config = ["--config", "results=out", f"queries={challenge}", "recommend={n: 10}"]

    snakemake(
        tmp_path,
        *config,
        "playlists=monday.parquet",
        f"challenge={challenge}",
        "title_encoder=encoder",
        "--",
        table,
        submission,
    )
    assert pl.read_parquet(tmp_path / table)["track_id"].to_list() == listed(plain, "Christmas")
    submitted = gzip.decompress((tmp_path / submission).read_bytes()).decode().split()[-1].split(",")[1:11]
    assert submitted == listed(plain, "Yacht Rock")

    shutil.rmtree(own)
    snakemake(
        tmp_path, *config, "playlists=tuesday.parquet", "refresh=true", "--", "titles", "out/models/full/string_match"
    )
    assert segue.load(tmp_path / "out", "string_match").understand("Weihnachten")["asked"][0] == "Navidad"

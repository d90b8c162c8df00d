import subprocess
import sys
from dataclasses import replace

import numpy as np
import pytest
import torch

from segue.embeddings.autoencoder import sampled_softmax
from segue.embeddings.autoencoder_training import Sequences, Settings, Trainer, initial_network
from segue.errors import InputError
from tests.gpu import needs_gpu
from tests.support import ROOT

SETTINGS = Settings(
    hidden=8, bidirectional=True, negatives=8, learning_rate=0.02, content_weight=1, length_weight=1,
    epochs=4, patience=9, check_steps=100, batch=16, most_playlists=0, gpu=False, seed=0,
)  # fmt: skip


def sequences(lengths, seed=0):
    ids = np.random.default_rng(seed).integers(50, size=sum(lengths), dtype=np.int32)
    return Sequences(np.concatenate([[0], np.cumsum(lengths)]), ids)


def trainer(**changes):
    vectors = np.random.default_rng(0).standard_normal((50, 8)).astype(np.float16)
    return Trainer(vectors, sequences([3, 7, 12, 20] * 20), sequences([3, 12] * 8, 1), replace(SETTINGS, **changes))


def test_the_sampled_softmax_is_cross_entropy_among_the_candidates():
    scores = torch.randn(6, 9, generator=torch.Generator().manual_seed(0)) * 5
    expected = torch.nn.functional.cross_entropy(scores, torch.zeros(6, dtype=torch.long), reduction="none")
    torch.testing.assert_close(sampled_softmax(scores[:, 0], scores[:, 1:]), expected)


@pytest.mark.parametrize("bidirectional", [False, True])
def test_padding_changes_no_loss(bidirectional):
    network, lengths = initial_network(8, 8, bidirectional, 0), torch.tensor([4])
    tracks, noise = torch.randn(2, 9, 8, generator=torch.Generator().manual_seed(0))
    padded, bare = (network.losses(each[None], lengths, noise) for each in (tracks, tracks[:4]))
    torch.testing.assert_close(padded, bare)


def test_attention_is_never_left_to_cudnn(monkeypatch):
    attention, allowed = torch.nn.functional.scaled_dot_product_attention, []

    def watched(*arguments):
        allowed.append(torch.backends.cuda.cudnn_sdp_enabled())
        return attention(*arguments)

    monkeypatch.setattr(torch.nn.functional, "scaled_dot_product_attention", watched)
    initial_network(8, 8, False, 0)(torch.zeros(1, 5, 8), torch.tensor([5]))
    assert allowed == [False]
    assert torch.backends.cuda.cudnn_sdp_enabled()


def test_the_backward_encoder_reads_the_playlist_reversed():
    network, tracks = initial_network(8, 8, True, 0), torch.randn(1, 5, 8, generator=torch.Generator().manual_seed(0))
    expected = network.encoders[1](torch.cat([tracks.flip(1), network.end[None, None]], 1))[0][:, -1]
    torch.testing.assert_close(network.encode(tracks, torch.tensor([5]))[1][:, 4:], expected)


def test_batches_hold_each_playlist_once_among_its_like():
    lengths = np.array([5, 40, 3000] * 8)
    batches = sequences(lengths).batches(4, np.random.default_rng(0))
    assert sorted(np.concatenate(batches)) == list(range(24))
    assert all(len(set(lengths[rows])) == 1 for rows in batches)
    assert {len(rows) for rows in batches if lengths[rows[0]] == 3000} == {1}


@pytest.mark.parametrize("precision", [torch.float32, torch.bfloat16])
def test_training_lowers_the_held_out_loss(tmp_path, monkeypatch, precision):
    if precision == torch.bfloat16 and not torch.ops.mkldnn._is_mkldnn_bf16_supported():
        pytest.skip("this CPU has no bfloat16")
    monkeypatch.setattr("segue.embeddings.autoencoder_training.precision_for", lambda _: precision)
    run = trainer()
    before = run.held_out_loss()
    run.train(tmp_path / "checkpoint.npz")
    assert run.best_loss < before - 0.3


def test_a_killed_run_resumes_to_the_same_weights(tmp_path):
    killed = trainer()
    learn = killed.learn
    killed.learn = lambda *step: learn(*step) if killed.step < 12 else sys.exit()
    with pytest.raises(SystemExit):
        killed.train(tmp_path / "killed.npz")

    resumed, other = trainer(), trainer(seed=1)
    resumed.resume(tmp_path / "killed.npz")
    other.resume(tmp_path / "killed.npz")
    assert (resumed.step, other.step) == (10, 0)
    np.testing.assert_array_equal(resumed.train(tmp_path / "killed.npz"), trainer().train(tmp_path / "whole.npz"))


def test_a_damaged_checkpoint_is_passed_over(tmp_path):
    (tmp_path / "damaged.npz").write_bytes(b"PK\x03\x04 cut short")
    run = trainer(epochs=1)
    run.train(tmp_path / "damaged.npz")
    assert run.step == 5


def test_training_stops_early_and_keeps_the_best_weights(tmp_path):
    run, losses, seen = trainer(epochs=9, patience=2), iter([3, 1, 2, 2, 0]), []

    def held_out_loss():
        seen.append(torch.nn.utils.parameters_to_vector(run.network.parameters()).detach().numpy())
        return next(losses)

    run.held_out_loss = held_out_loss
    np.testing.assert_array_equal(run.train(tmp_path / "checkpoint.npz"), seen[1])
    assert len(seen) == 4


def test_the_budget_counts_playlists_over_all_epochs():
    assert sum(map(len, trainer(most_playlists=96).schedule())) == 96


@needs_gpu
@pytest.mark.parametrize("bidirectional", [False, True])
def test_a_gpu_learns_as_a_cpu_does_and_resumes(tmp_path, bidirectional):
    on_cpu, on_gpu, resumed = (trainer(gpu=gpu, bidirectional=bidirectional) for gpu in (False, True, True))
    assert on_gpu.held_out_loss() == pytest.approx(on_cpu.held_out_loss(), abs=0.05)
    on_cpu.train(tmp_path / "cpu.npz")
    on_gpu.train(tmp_path / "gpu.npz")
    assert on_gpu.best_loss == pytest.approx(on_cpu.best_loss, abs=0.3)
    resumed.resume(tmp_path / "gpu.npz")
    for each in (on_gpu, resumed):
        each.learn(np.arange(16), 0.02)
    assert resumed.held_out_loss() == pytest.approx(on_gpu.held_out_loss(), abs=0.01)


@pytest.mark.skipif(torch.cuda.is_available(), reason="this machine has a GPU")
def test_an_absent_gpu_is_an_error():
    with pytest.raises(InputError, match="finds no CUDA device"):
        trainer(gpu=True)


def test_training_imports_only_torch_and_numpy():
    code = (
        "import sys, numpy.random, torch; before = set(sys.modules); import segue.embeddings.autoencoder_training;"
        "print(*{name.split('.')[0] for name in set(sys.modules) - before} - sys.stdlib_module_names)"
    )
    found = subprocess.check_output([sys.executable, "-c", code], cwd=ROOT / "workflow", text=True)
    assert set(found.split()) <= {"segue", "numpy", "torch"}

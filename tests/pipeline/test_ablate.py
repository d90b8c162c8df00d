import pytest

from tests.support import random_playlists, snakemake, write_slice


@pytest.mark.long
def test_a_corpus_too_small_to_train_on_has_nothing_to_ablate(tmp_path):
    write_slice(tmp_path, 0, *random_playlists(0, 40, 100, 12))
    printed = snakemake(tmp_path, "--config", "playlists=.", "results=in side/", "--", "ablate", fails=True)
    assert "segue: there is no ranker to ablate: the corpus has" in printed

import json
import re

import polars as pl
import pytest

from segue.embeddings import similar
from tests.support import planned, snakemake

TINY = (
    "discover={embeddings: [contrastive, sif, seq2seq], word2vec: {dimensions: 8}, seq2seq: {hidden: 8, epochs: 1}%s}"
)


def table(folder):
    """Twelve short playlists without titles or artists."""
    rows = [f"{playlist},{(3 * playlist + place) % 30}\n" for playlist in range(12) for place in range(4 + playlist)]
    (folder / "lists.csv").write_text("playlist_id,track_id\n" + "".join(rows))
    return ["--config", "playlists=lists.csv", "results=out"]


@pytest.mark.long
def test_a_bare_little_corpus_runs_and_says_what_it_lacks(tmp_path):
    config = table(tmp_path)
    printed = snakemake(tmp_path, *config, TINY % "", "--", "discover")
    assert "rare tracks and short playlists are kept" in printed
    assert "the genre task is skipped: there is no table of genres" in printed

    folder = tmp_path / "out/discovery/summary"
    summary = json.loads((folder / "summary.json").read_bytes())
    assert set(summary["skipped"]) == {"genre", "length", "next_ten", "title"}
    assert summary["validation"][summary["chosen"]] == max(summary["validation"].values())
    scored = set(pl.read_csv(folder / "scores.csv")["embedding"])
    assert scored == {"contrastive", "sif", "seq2seq", "seq2seq_untrained"}
    assert len(pl.read_parquet(folder / "map.parquet")) == 12
    assert len(similar.load(tmp_path / "out").nearest([0, 1, 2], 3)[0]) == 3
    assert not list((tmp_path / "out/discovery/checkpoints").iterdir())

    jobs = planned(tmp_path, *config, TINY % ", index: {trees: 5}", "--", "discover")
    assert {job.split("/")[0] for job in jobs} == {"index_playlists", "summarise_discovery"}


def test_only_the_networks_ask_for_a_gpu(tmp_path):
    printed = snakemake(tmp_path, "-n", *table(tmp_path), "discover={seq2seq: {device: gpu}}", "--", "discover")
    asking = re.findall(r"wildcards: embedding=(\w+)\n.*\bgpu=1", printed)
    assert sorted(asking) == ["seq2seq", "seq2seq_bidirectional"]

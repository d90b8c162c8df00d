import re

from tests.support import random_playlists, snakemake, write_slice


def test_only_the_networks_ask_for_a_gpu(tmp_path):
    write_slice(tmp_path, 0, *random_playlists(0, 40, 100, 12))
    config = ["playlists=.", "results=out", "methods={main: {neural: {device: gpu}}}"]
    printed = snakemake(tmp_path, "-n", "--config", *config, "--", "out/models/full/main", "out/models/full/neural")
    asking = [
        re.search(r"rule (\w+):", job)[1] for job in re.split(r"^\[", printed, flags=re.M) if re.search(r"\bgpu=1", job)
    ]
    assert asking == ["fit_network"] * 2

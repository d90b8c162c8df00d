"""Sizes before any job, costs at a size, and what the rules ask for."""

import gzip
import re

import polars as pl
import pytest

from benchmarks.costs import longest_chains, table_rows
from segue.pipeline.costs import Cost, Costs, job_entries
from segue.pipeline.machine import usable_memory_mb
from segue.pipeline.size import table_rows as rows_in
from tests.support import ROOT, snakemake

COSTS = Costs(
    {
        "fit_model/a": [Cost(100, 1, 200), Cost(10_000, 100, 800)],
        "fit_model/b": [Cost(100, 5, 100)],
        "other": [Cost(100, 50, 50)],
    }
)


@pytest.mark.parametrize(
    ("kind", "entries", "seconds", "peak"),
    [
        ("fit_model/a", 0, 1, 200),
        ("fit_model/a", 1000, 10, 400),
        ("fit_model/a", 10_000, 100, 800),
        ("fit_model/a", 30_000, 300, 2400),
        ("fit_model/variant", 100, 5, 200),
        ("search_settings/a_searched", 100, 5, 200),
        ("new_rule", 100, 50, 200),
    ],
)
def test_costs_between_and_beyond_the_measured(kind, entries, seconds, peak):
    assert COSTS.at(kind, entries)[1:] == pytest.approx((seconds, peak))


def test_requests_grow_with_attempts_and_threads():
    cost = Cost(1, 600, 2000)
    assert [cost.memory_mb(2, attempt) for attempt in (1, 2, 3)] == [3000, 6000, 9000]
    assert cost.memory_mb(threads=22) == 5500
    assert (cost.minutes(), cost.minutes(times=0.5), cost.minutes(attempt=2)) == (40, 25, 80)


def test_a_batch_and_the_small_corpus_are_shares():
    shares = [{"batch": "3"}, {"corpus": "small"}, {"queries": "small"}, {"corpus": "local"}]
    assert [job_entries(1000, wildcards, 4) for wildcards in shares] == [250, 100, 100, 1000]


def test_the_table_never_falls_and_marks_what_it_guesses():
    sizes = {("a", 5): Cost(1e5, 9, 700), ("a", 6): Cost(663_464.28, 2, 600), ("b", 8): Cost(6e7, 1, 1)}
    rows = list(table_rows(sizes))
    assert [row[-1] for row in rows] == ["measured", "measured", "extrapolated", "measured"]
    assert rows[1][2:4] == (9, 700)
    assert rows[2][2:4] == pytest.approx((900, 6000))


def test_the_longest_chain_is_the_dearest_not_the_one_with_most_jobs():
    needs = {"a": "", "b": "a", "c": "b", "d": "a", "e": "cd", "f": ""}
    jobs = {name: {"inputs": list(needs[name]), "outputs": [name], "cpu_seconds": 1} for name in needs}
    jobs["d"]["cpu_seconds"] = 3
    assert longest_chains(jobs)["e"] == (("a", "d", "e"), set("abcde"))


def test_rows_of_each_form_of_table(tmp_path):
    table = pl.DataFrame({"row": range(100_000)}).select(playlist=pl.col("row") // 50, track=pl.col("row").hash())
    table.write_csv(tmp_path / "plain.csv")
    table.write_csv(tmp_path / "old_mac.csv", line_terminator="\r")
    (tmp_path / "packed.csv.gz").write_bytes(gzip.compress(table.write_csv().encode(), 1))
    (tmp_path / "packed.csv").write_bytes((tmp_path / "packed.csv.gz").read_bytes())
    (tmp_path / "unpacked.csv.gz").write_text(table.write_csv())
    table.write_parquet(tmp_path / "rows.parquet")
    table.group_by("playlist").all().write_parquet(tmp_path / "lists.parquet")
    table.with_columns(part=pl.col("playlist") % 3).write_parquet(tmp_path / "folder", partition_by="part")
    (tmp_path / "folder/damaged.parquet").write_bytes(b"PAR1")
    assert [rows_in(file) for file in tmp_path.iterdir()] == pytest.approx([100_000] * 8, rel=0.1)


@pytest.mark.parametrize(
    ("membership", "limits"),
    [
        ("0::/job/step", {"job/memory.max": 2**28, "job/step/memory.max": "max"}),
        ("0::/", {"memory.max": 2**28}),
        ("5:cpu:/other\n4:memory:/seen/from/outside", {"memory/memory.limit_in_bytes": 2**28, "other/memory.max": 1}),
    ],
)
def test_a_cgroup_limits_the_memory(tmp_path, membership, limits):
    assert usable_memory_mb(tmp_path) > 256
    files = {"proc/self/cgroup": membership} | {f"sys/fs/cgroup/{name}": limit for name, limit in limits.items()}
    for name, text in files.items():
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name).write_text(f"{text}\n")
    assert usable_memory_mb(tmp_path) == 256


def asked(folder, playlists, *options, config=(), cores=2):
    """Each job's resources in a dry run of the demo, and whether it is local."""
    settings = ["--config", f"demo={{playlists: {playlists}}}", *config]
    printed = snakemake(folder, "-n", *options, *settings, cores=cores)
    jobs = re.findall(r"^\s+log: .*?logs/([^\n]*)\.log$.*?resources: ([^\n]*)", printed, re.M | re.S)
    return {job: dict(pair.split("=") for pair in resources.split(", ")) for job, resources in jobs}


def test_rules_ask_by_size_and_the_settings_reach_slurm(tmp_path):
    slurm = ["--profile", ROOT / "profiles/slurm", "--set-resources", "build_corpus:mem_mb=77"]
    cluster = "cluster={partition: cpu, account: lab, gpu_partition: fast, gpu_model: a100}"
    small = asked(tmp_path, 4000)
    large = asked(tmp_path, 1_000_000, *slurm, config=[cluster, "discover={seq2seq: {device: gpu}}"], cores=None)
    for resource in ("mem_mb", "runtime"):
        assert all(int(job[resource]) > 0 for job in small.values())
        fits = [small["fit_model/full/als_mf"], large["fit_model/small/als_mf"], large["fit_model/full/als_mf"]]
        assert int(fits[0][resource]) <= int(fits[1][resource]) < int(fits[2][resource])
    assert large["build_corpus"]["mem_mb"] == "77"
    keys = ("slurm_partition", "slurm_account", "gpu", "gpu_model")
    assert list(map(large["fit_embedding/seq2seq"].get, keys)) == ["fast", "lab", "1", "a100"]
    assert list(map(large["fit_embedding/sif"].get, keys)) == ["cpu", "lab", "0", None]


def test_a_partition_for_gpus_leaves_the_sites_default_to_other_jobs(tmp_path):
    site = ["--profile", ROOT / "profiles/slurm", "--default-resources", "slurm_partition=site"]
    config = ["cluster={gpu_partition: fast}", "discover={seq2seq: {device: gpu}}"]
    partitions = {job: asks["slurm_partition"] for job, asks in asked(tmp_path, 4000, *site, config=config).items()}
    assert [partitions[job] for job in ("fit_embedding/seq2seq", "fit_embedding/sif")] == ["fast", "site"]
    assert partitions["build_corpus"] == "site"

import json

import polars as pl

from segue.app.report import costs


def jobs_of(folder, jobs, current):
    for number, (rule, seconds, wildcards) in enumerate(jobs):
        usage = {"seconds": 1, "cpu_seconds": seconds, "peak_mb": seconds}
        (folder / f"{number}.json").write_text(json.dumps({"rule": rule, "wildcards": wildcards, **usage}))
    return costs.read_jobs(folder, current)


def test_unfinished_and_former_jobs_are_left_out(tmp_path):
    (tmp_path / "unfinished.json").touch()
    jobs = [("fit", 1, {"method": "a"}), ("fit", 2, {"method": "b"}), ("fit", 4, {"method": "gone"})]
    jobs += [("draw", 8, {}), ("gone", 16, {})]
    table = costs.by_rule(jobs_of(tmp_path, jobs, {"rule": ["fit", "draw"], "method": ["a", "b"]}))
    assert table.rows() == [("draw", 1, 1, 8, 8), ("fit", 2, 2, 3, 2)]


def test_wall_time_counts_jobs_side_by_side_once_and_no_pause():
    jobs = pl.DataFrame({"ended": [10.0, 4, 12, 100_000], "seconds": [10.0, 2, 4, 5], "machine": "a"})
    facts = costs.circumstances(jobs)
    assert (facts["wall_seconds"], len(facts["days"]), facts["machines"]) == (17, 2, ["a"])


def test_a_hybrid_pays_once_for_each_part(report, tmp_path):
    jobs = [
        ("fit_model", 1, {"method": "s_knn", "corpus": "local"}),
        ("rank_queries", 2, {"method": "s_knn", "queries": "large2"}),
        ("rank_queries", 4, {"method": "s_knn", "queries": "large1"}),
        ("combine_rankings", 8, {"method": "weighted_tracks", "queries": "large2"}),
        ("tune_weights", 16, {}),
        ("train_ranker", 32, {"corpus": "local", "method": "main"}),
        ("rank_queries", 64, {"queries": "large2", "method": "main"}),
        ("fit_model", 1000, {"method": "s_knn", "corpus": "full"}),
        ("rank_queries", 1000, {"method": "s_knn", "queries": "small"}),
        ("measure_reranker", 1000, {"method": "s_knn"}),
        ("write_submission", 1000, {"method": "s_knn"}),
    ]
    table = costs.by_method(jobs_of(tmp_path, jobs, {}), report.results)
    table = table.filter(pl.col("method").is_in(["s_knn", "switch", "tuned", "main"]))
    assert set(table.select("method", "preparing_seconds", "ranking_seconds", "peak_mb").rows()) == {
        ("s_knn", 1, 2, 2),
        ("switch", 1, 2 + 8, 8),
        ("tuned", 1 + 4 + 16, 2, 16),
        ("main", 32, 64, 64),
    }

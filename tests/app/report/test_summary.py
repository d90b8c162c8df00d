"""The lines that end a run, from the made-up results folders of the report's tests."""

from segue.pipeline.inputs import Inputs
from segue.pipeline.summary import summary


def summary_of(report, *targets):
    results = report.results
    inputs = Inputs("table", results.folder, results.folder / "mine.csv", None, None, None)
    text = summary(inputs, results.config, results.methods, [results.folder / target for target in targets])
    return " ".join(text.replace(str(results.folder), "out").split())


def test_it_lists_what_was_asked_for_and_gives_the_headline(report):
    text = summary_of(report, "submissions/a.csv.gz", "submissions/b.csv.gz", "report.html")
    ndcg = dict(report.tables["methods"].select("method", "ndcg").iter_rows())
    assert text.startswith("Built: out/report.html the report: open it in a browser out/submissions recommendations")
    assert f"beats the strongest baseline, switch, by {1 / ndcg['switch'] - 1:.1%}" in text
    assert f"NDCG 1.0000 against {ndcg['switch']:.4f}" in text
    assert "made up" not in text and "fixed blend" not in text


def test_scores_that_the_run_did_not_bring_up_to_date_are_not_shown(report):
    assert "NDCG" not in summary_of(report, "recommendations/main.parquet")


def test_it_says_when_there_is_no_test_and_no_trained_ranker(build):
    text = summary_of(build(None, playlists=3, ranker={"trained": False, "reason": "too few"}), "report.html")
    assert "no playlist to test on" in text
    assert "main is a fixed blend: too few" in text

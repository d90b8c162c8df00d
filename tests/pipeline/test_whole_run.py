"""The whole workflow on a small demo, and then that nothing of LARGE2's answers leaks into it."""

import gzip
import json
import os
import re
import shutil
import time

import numpy as np
import polars as pl
import pytest

from segue.data import store
from segue.data.corpus import Corpus
from segue.data.masking import Answers
from segue.data.queries import Queries
from segue.evaluation.outside import read_submission
from segue.hashing import file_checksum
from segue.methods import REGISTRY
from segue.pipeline import records
from segue.ranker.settings import CORPUS_SIGNALS
from segue.ranker.signals import SIGNALS
from segue.recommender import load
from tests.support import snakemake, with_other_hidden_tracks

RANKER = {"neighbours": 100, "candidates": 500, "queries": 800, "networks": 2, "units": 16}
CONFIG = {
    "demo": {"playlists": 1000, "challenge": 20},
    "results": "out",
    "methods": {"main": RANKER, "creative": RANKER, "tuned": {"evaluations": 30}},
}


@pytest.fixture(scope="module")
def out(tmp_path_factory):
    folder = tmp_path_factory.mktemp("whole")
    (folder / "config.json").write_text(json.dumps(CONFIG))
    (folder / "printed.txt").write_text(snakemake(folder, "--logger=segue", "--configfile", "config.json"))
    return folder / "out"


def test_every_method_gives_a_valid_submission_that_the_library_repeats(out):
    corpus, queries = Corpus.load(out / "corpora/full"), store.load(out / "queries/challenge", Queries)
    for method in REGISTRY:
        path = out / f"submissions/{method}.csv.gz"
        first, second = gzip.decompress(path.read_bytes()).decode().splitlines()[:2]
        assert first.split(",")[2] == ("creative" if method in ("creative", "meta_rerank") else "main")
        assert "synthetic" in second
        assert np.array_equal(read_submission(path, queries, corpus).tracks, load(out, method).rank(queries).tracks)


def test_every_method_is_scored_and_reported(out):
    table = pl.read_csv(out / "evaluation/large2/methods.csv")
    ndcg = dict(table.select("method", "ndcg").iter_rows())
    assert list(ndcg) == list(REGISTRY)
    assert min(ndcg["switch"], ndcg["main"]) > ndcg["popularity"]
    assert table["synthetic"].all()
    assert json.loads((out / "evaluation/ranker.json").read_text())["candidate_recall"]["all"] > 0.1
    assert "synthetic" in (out / "report.html").read_text().lower()


def test_the_rankers_share_what_they_can_and_keep_no_examples(out):
    steps = {str(path.parent.relative_to(out / "training")) for path in (out / "training").rglob(store.MANIFEST)}
    networks = {f"{corpus}/main/network-{number}" for corpus in ("full", "local", "small") for number in (0, 1)}
    assert steps == networks | {
        f"{corpus}/{name}/weights" for corpus in ("full", "local") for name in ("main", "creative")
    }


def test_every_signal_is_in_use_and_only_creative_sees_outside_data(out):
    """So the test for leaks covers them all, but for the one that needs a catalogue, which test_leaks.py has."""
    for method, signals in (("main", CORPUS_SIGNALS), ("creative", SIGNALS)):
        weights = load(out, method, "local").stored[method].learnt.weights
        assert {name.partition(".")[0] for name in weights.candidate_features + weights.query_features} == set(
            signals
        ) - {"new_releases"}


def test_the_run_shows_its_progress_and_ends_with_the_reports_headline(out):
    printed = (out.parent / "printed.txt").read_text()
    progress, _, summary = printed.partition("segue: done")
    # A slower machine shows more lines of progress, and of nothing else.
    others, shown = re.subn(r"(?m)^ *\d+:\d\d  \d+ of \d+ jobs done, about .* left.*\n", "", printed)
    assert shown and "segue: too few playlists fit" in progress
    assert len(others.splitlines()) < 35
    ndcg = dict(pl.read_csv(out / "evaluation/large2/methods.csv").select("method", "ndcg").iter_rows())
    strongest = max(ndcg.keys() - {"main", "creative"}, key=ndcg.get)
    assert f"NDCG {ndcg['main']:.4f} against {ndcg[strongest]:.4f}" in summary
    assert all(words in summary for words in ("out/report.html", "made up", "segue continue --results out"))


def test_a_second_run_has_nothing_to_do_and_plain_snakemake_sums_it_up_too(out):
    printed = snakemake(out.parent, "--configfile", "config.json")
    assert "Nothing to be done" in printed
    assert printed.endswith((out.parent / "printed.txt").read_text().partition("segue: done")[2])


def learned(out):
    """Every file that comes from the local corpus, but for manifests, which name the whole corpus."""
    folders = ["models/local", "models/small", "training/local", "hybrids", "rankings/large1", "rankings/large2"]
    files = [path for folder in folders for path in (out / folder).rglob("*.*") if path.name != store.MANIFEST]
    hybrids = {path.name: store.read_manifest(path)["value"] for path in (out / "hybrids").iterdir()}
    return {str(path.relative_to(out)): file_checksum(path) for path in files} | hybrids


@pytest.mark.long
def test_large2s_hidden_tracks_change_no_model_weight_or_ranking(out):
    before, scores = learned(out), pl.read_csv(out / "evaluation/large2/scores.csv")
    corpus = Corpus.load(shutil.copytree(out / "corpora/full", out.parent / "original"))
    queries, answers = store.load(out / "queries/large2", Queries), store.load(out / "answers/large2", Answers)
    with_other_hidden_tracks(corpus, queries, answers, Corpus.load(out / "corpora/local")).save(out / "corpora/full")
    # With the old corpus on their records, these jobs would run again.
    for job in ("build_corpus", "ingest_challenge", "draw_samples"):
        records.amend(out, job, {"outputs": {}, "origins": {}})
    # The corpus is now newer than all that comes from it, except the samples' membership.
    stamps = [f"{folder}/.snakemake_timestamp" for folder in ("corpora/full", "queries/challenge")]
    benchmarks = [f"benchmarks/{rule}.tsv" for rule in ("ingest_challenge", "draw_samples")]
    now = time.time()
    for name in (*stamps, *benchmarks, *(out / "samples").iterdir()):
        os.utime(out / name, (now, now))

    printed = snakemake(out.parent, "--configfile", "config.json", "--", "out/evaluation/large2/scores.csv")
    assert "draw_samples" not in printed
    assert all(
        rule in printed for rule in ("fit_model", "tune_weights", "fit_network", "train_ranker", "tune_reranker")
    )
    assert pl.read_csv(out / "evaluation/large2/scores.csv")["ndcg"].mean() < scores["ndcg"].mean()
    assert learned(out) == before

"""A results folder with made-up rankings, so that what the report must say is known."""

import json
from dataclasses import replace

import numpy as np
import polars as pl
import pytest

from segue.app.report.costs import read_jobs
from segue.app.report.page import Report
from segue.app.report.results import Results
from segue.data import sampling, store
from segue.data.ranking import DEPTH, Ranking
from segue.evaluation.discovery_findings import finding_table, score_table
from segue.evaluation.sample_tables import category_counts, characteristics
from segue.evaluation.tables import score_sample, write_csv
from segue.methods import available, declared
from segue.pipeline.config import load_config
from tests.support import ROOT, corpus_of, random_playlists

CONFIG = {"playlists": "mine.csv", "variants": {"idf_knn_500": {"method": "idf_knn", "neighbours": 500}}}
# Each method lists the hidden tracks after so many misses.
MISSES = {"main": 0, "creative": 0, "switch": 10, "meta_rerank": 10, "idf_knn_500": 40}
USUAL_MISSES = 20
TRAINED = {"trained": True, "queries": 1234, "candidates": 800, "candidate_recall": {"first5": 0.5, "all": 0.625}}


def write_json(path, value):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(json.dumps(value))


def ranking_after(misses, hidden):
    tracks = np.full((hidden.height, DEPTH), -1, np.int32)
    for row in range(hidden.height):
        wrong = np.setdiff1d(np.arange(hidden.width), hidden.row(row))[:misses]
        listed = np.concatenate([wrong, hidden.row(row)])
        tracks[row, : len(listed)] = listed
    return Ranking(tracks, np.zeros(tracks.shape, np.float32))


def write_evaluation(folder, corpus, methods, outside):
    members, quotas = sampling.draw(corpus, None, 4, 0.2, 9, 0)
    corpora = sampling.held_out(corpus, members)
    corpus.save(folder / "corpora/full")
    corpora["local"].save(folder / "corpora/local")
    rows, masks, tables = [characteristics("challenge", corpus, None)], [], {}
    for sample, queries, answers in sampling.samples(corpus, members, corpora, 0):
        own = corpora["small" if sample == "small" else "local"]
        store.save(queries, folder / "queries" / sample, own.origin)
        store.save(answers, folder / "answers" / sample, own.origin)
        names = [*methods, *(name for name in outside if outside[name]["sample"] == sample)]
        rankings = {name: ranking_after(MISSES.get(name, USUAL_MISSES), answers.hidden) for name in names}
        store.save(rankings["main"], folder / "rankings" / sample, own.origin)
        tables |= {f"{sample}/{name}": table for name, table in score_sample(rankings, queries, answers, own).items()}
        rows.append(characteristics(sample, own, queries))
        masks.append(answers.masks)
        (folder / "evaluation" / sample).mkdir(parents=True)
    tables |= {"samples": pl.DataFrame(rows), "categories": category_counts(quotas, pl.concat(masks))}
    tables["weights"] = pl.DataFrame({"seeds": [1], "queries": [8], "s_knn": [0.37], "idf_knn": [0.63]})
    for name, table in tables.items():
        write_csv(table, folder / f"evaluation/{name}.csv", corpus.origin)


def write_reranking(folder):
    nothing = dict.fromkeys(["changed_share", "ndcg_difference", "ndcg_interval", "clicks_difference"], 0.0)
    thresholds = [{"name": "published", "threshold": 0.15, **nothing, "clicks_interval": None}]
    for name, base in [("meta_rerank", "switch")]:
        facts = {"base": base, "coverage_tracks": 0.125, "coverage_entries": 0.375}
        write_json(folder / f"evaluation/reranking/{name}.json", facts | {"thresholds": thresholds})


def write_discovery(folder, title, genre):
    facts = {"chosen": "sif", "playlists": {"validation": 2, "test": 3}, "notes": []}
    checks = {"clusters": 5, "tracks": 9, "playlists": 7, "held_out_tracks": 4, "artist_agreement": 0.7}
    facts["genres"] = checks | {"accuracy": 0.75, "chance": 0.25} if genre else {}
    write_json(folder / "summary.json", facts | {"skipped": {} if genre else {"genre": "there are no artist genres"}})
    values = {"sif": {"length": np.array([0.1, 0.2, 0.3])}, "seq2seq": {"length": np.array([0.6, 0.7, 0.81])}}
    counts = {f"{kind}{end}": 1 for kind in ("playlists", "tracks", "entries") for end in ("", "_removed")}
    index = dict.fromkeys(["playlists", "dimensions", "trees", "search_k", "recall"], 1)
    for name, table in {
        "scores": score_table(values, {"length": 0.123}),
        "findings": finding_table(values),
        "filter": pl.DataFrame({"step": ["corpus", "rare tracks"], **counts}),
        "genres": pl.DataFrame({"genre": "rock", "clusters": 1, "tracks": 1, "playlists": 1}),
        "indexes": pl.DataFrame({"embedding": "sif", **index}),
    }.items():
        table.write_csv(folder / f"{name}.csv")
    playlists = pl.DataFrame({"pid": ["007", "8"], "title": title, "length": 12, "genre": genre, "artists": title})
    playlists = playlists.cast(dict.fromkeys(["title", "genre", "artists"], pl.String))
    playlists.with_columns(x=pl.Series([0.0, 1]), y=0.0).write_parquet(folder / "map.parquet")
    playlists.with_columns(example=0, rank=pl.Series([0, 1]), similarity=1).write_parquet(folder / "neighbours.parquet")


@pytest.fixture(scope="session")
def build(tmp_path_factory):
    """`name` is every playlist's, track's and artist's. Without it there are ids alone."""

    def report(name, playlists=300, longest=60, synthetic=False, ranker=TRAINED):
        folder = tmp_path_factory.mktemp("results")
        corpus = corpus_of(random_playlists(0, playlists, 400, longest)[0], pl.Series([name] * playlists, dtype=str))
        named = {key: getattr(corpus, key).with_columns(name=pl.lit(name, pl.String)) for key in ("tracks", "artists")}
        corpus = replace(corpus, **named, origin=corpus.origin._replace(synthetic=synthetic))
        config = load_config(ROOT, CONFIG) | {"outside": {"theirs": {"sample": "large1", "file": "theirs.csv"}}}
        methods, lacking = available(declared(config), ["titles", "audio features"] if name else [])
        write_evaluation(folder, corpus, methods, config["outside"])
        write_reranking(folder)
        write_json(folder / "evaluation/ranker.json", ranker)
        write_discovery(folder / "discovery/summary", name, name and "rock")
        for method in methods:
            job = {"rule": "fit_model", "wildcards": {"method": method}, "seconds": 1, "cpu_seconds": 2, "peak_mb": 3}
            write_json(folder / f"jobs/{method}.json", job)
        checksums = pl.DataFrame(
            {"input": "playlists", "name": name or "a", "files": 1, "bytes": 1, "sha256": "f" * 64}
        )
        results, ranking = Results(folder, config, methods, lacking), Ranking.load([folder / "rankings/large2"])
        made = Report.of(results, read_jobs(folder / "jobs", {}), ranking, checksums)
        made.save(folder / "report.html", folder / "tables", folder / "figures")
        return made

    return report


@pytest.fixture(scope="session")
def awkward_name():
    return '=1+1 <b id="mine">{{ 7 * 7 }}</b> & $x^$ ' + "la" * 60


@pytest.fixture(scope="session")
def report(build, awkward_name):
    return build(awkward_name)

"""A results folder with made-up rankings, so that what the report must say is known."""

import json
from dataclasses import replace

import numpy as np
import polars as pl
import pytest

from segue.app.report.costs import read_jobs
from segue.app.report.page import Report
from segue.app.report.results import Results
from segue.data import store
from segue.data.ranking import DEPTH, Ranking
from segue.data.samples import TRAINING, scored_samples
from segue.evaluation.discovery_findings import finding_table, score_table
from segue.evaluation.protocols.splitting import draw, split
from segue.evaluation.sample_tables import sample_tables
from segue.evaluation.settings import Metrics, Samples
from segue.evaluation.tables import score_sample, write_csv
from segue.methods import available, declared
from segue.pipeline.config import load_config, merged
from tests.support import ROOT, corpus_of, random_playlists

CONFIG = {"playlists": "mine.csv", "variants": {"idf_knn_500": {"method": "idf_knn", "neighbours": 500}}}
# Each method lists the hidden tracks after so many misses.
MISSES = {"main": 0, "creative": 0, "switch": 10, "meta_rerank": 10, "idf_knn_500": 40}
SIZES = {"per_category": 4, "largest_share": 0.2}
USUAL_MISSES = 20
TRAINED = {"trained": True, "queries": 1234, "candidates": 800, "candidate_recall": {"first5": 0.5, "all": 0.625}}


def write_json(path, value):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(json.dumps(value))


def ranking_after(misses, hidden, width):
    tracks = np.full((hidden.height, DEPTH), -1, np.int32)
    for row in range(hidden.height):
        wrong = np.setdiff1d(np.arange(width), hidden.row(row))[:misses]
        listed = np.concatenate([wrong, hidden.row(row)[hidden.row(row) < width]])
        tracks[row, : len(listed)] = listed
    return Ranking(tracks, np.zeros(tracks.shape, np.float32))


def write_evaluation(folder, corpus, methods, config, misses):
    settings, outside = Samples(**config["samples"]), config["outside"]
    corpora, samples = split(corpus, settings)
    corpus.save(folder / "corpora/full")
    corpora["local"].save(folder / "corpora/local")
    quotas = draw(corpus, settings)[1] if settings.protocol == "challenge" else None
    queries, answers = ({name: sample[side] for name, sample in samples.items()} for side in (0, 1))
    tables = sample_tables(settings.protocol, corpora | {"full": corpus}, queries, answers, quotas)
    for sample in scored_samples(settings.protocol):
        own, hidden = corpora[TRAINING[settings.protocol][sample]], answers[sample].hidden
        store.save(queries[sample], folder / "queries" / sample, own.origin)
        store.save(answers[sample], folder / "answers" / sample, own.origin)
        names = [*methods, *(name for name in outside if outside[name]["sample"] == sample)]
        lists = {name: ranking_after(misses.get(name, USUAL_MISSES), hidden, len(own.track_counts)) for name in names}
        store.save(lists["main"], folder / "rankings" / sample, own.origin)
        scored = score_sample(lists, *samples[sample], own, Metrics(**config["metrics"]).every_cutoff)
        tables |= {f"{sample}/{name}": table for name, table in scored.items()}
        (folder / "evaluation" / sample).mkdir(parents=True)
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
    values = {
        "sif": {"length": [0.1, 0.2, 0.3], "shuffle": [0.5, 0.5, 0.5], "genre": [0.9, 0.9, 0.9]},
        "seq2seq": {"length": [0.6, 0.7, 0.81], "shuffle": [0.52, 0.53, 0.54], "genre": [0.69, 0.7, 0.71]},
        "seq2seq_untrained": {"length": [0.1, 0.2, 0.3], "shuffle": [0.5, 0.5, 0.5], "genre": [0.9, 0.9, 0.9]},
    }
    chances = {"length": 0.123, "shuffle": 0.5} | ({"genre": 0.25} if genre else {})
    values = {name: {task: np.array(each[task]) for task in chances} for name, each in values.items()}
    counts = {f"{kind}{end}": 1 for kind in ("playlists", "tracks", "entries") for end in ("", "_removed")}
    index = dict.fromkeys(["playlists", "dimensions", "trees", "search_k", "recall"], 1)
    for name, table in {
        "scores": score_table(values, chances),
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

    def report(name, playlists=300, longest=60, synthetic=False, ranker=TRAINED, misses=MISSES, **changes):
        folder = tmp_path_factory.mktemp("results")
        corpus = corpus_of(random_playlists(0, playlists, 400, longest)[0], pl.Series([name] * playlists, dtype=str))
        named = {key: getattr(corpus, key).with_columns(name=pl.lit(name, pl.String)) for key in ("tracks", "artists")}
        corpus = replace(corpus, **named, origin=corpus.origin._replace(synthetic=synthetic))
        corpus = corpus.with_sequences(corpus.playlists, corpus.sequences, pl.Series(86_400 * corpus.sequences.places))
        outside = {"theirs": {"sample": changes.pop("outside", "large1"), "file": "theirs.csv"}}
        config = load_config(ROOT, merged(CONFIG | {"samples": SIZES}, changes)) | {"outside": outside}
        methods, lacking = available(declared(config), ["titles", "audio features"] if name else [])
        write_evaluation(folder, corpus, methods, config, misses)
        write_reranking(folder)
        write_json(folder / "evaluation/ranker.json", ranker)
        write_discovery(folder / "discovery/summary", name, name and "rock")
        for method in methods:
            job = {"rule": "fit_model", "wildcards": {"method": method}, "seconds": 1, "cpu_seconds": 2, "peak_mb": 3}
            job |= {"ended": 86_400, "machine": "Z80, with 1 core and 1 GB"}
            write_json(folder / f"jobs/{method}.json", job)
        checksums = pl.DataFrame(
            {"input": "playlists", "name": name or "a", "files": 1, "bytes": 1, "sha256": "f" * 64}
        )
        results, ranking = (
            Results(folder, config, methods, lacking, "table"),
            Ranking.load([folder / "rankings/large2"]),
        )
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

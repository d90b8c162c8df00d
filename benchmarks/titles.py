"""How much of their NDCG playlists keep when they are given by a translation of their title alone.

TRANSLATIONS is a CSV with the column pid and a column of titles for each language. All of a playlist's tracks count as
hidden: its seeds in CHALLENGE, and the rest in ANSWERS, which holds {"playlists": {PID: {"hidden": [URI, ...]}}}.
"""

import argparse
import json
from dataclasses import replace
from pathlib import Path

import numpy as np
import polars as pl

import segue
from segue.data.corpus import Corpus
from segue.data.letters import keys_of
from segue.data.queries import Queries
from segue.data.ranking import DEPTH
from segue.data.rows import Rows
from segue.evaluation.metrics import hits, ndcg

ORIGINAL = "original"
RESAMPLES = 2000


def hidden_tracks(lists: list[list[str]], corpus: Corpus) -> Rows:
    """A track that the corpus lacks gets a number past its own, so that it counts and is never hit."""
    sets, width = [sorted(set(uris)) for uris in lists], len(corpus.track_counts)
    ids = corpus.track_ids(pl.Series([uri for uris in sets for uri in uris]))
    ids = np.where(ids >= 0, ids, width + np.arange(len(ids)))
    return Rows.of(list(map(len, sets)), ids, width + len(ids)).distinct()


def lists_for(model: segue.Recommender, titles: pl.Series, literal: bool) -> np.ndarray:
    facts = pl.DataFrame({"pid": range(len(titles)), "title": titles, "length": None})
    seeds = Rows.of([0] * len(titles), [], len(model.corpus.track_counts))
    rules = model.rules(other_versions=True, literal_titles=literal)
    found = model.suggest(Queries.of(facts, seeds, seeds.places, model.corpus), DEPTH, rules)
    return found["track"].to_numpy().reshape(len(titles), DEPTH)


def share(scores: np.ndarray, of: np.ndarray) -> str:
    """With its 95% interval, from resampling the playlists."""
    draws = np.random.default_rng(0).integers(len(of), size=(RESAMPLES, len(of)))
    low, high = np.percentile(scores[draws].mean(axis=1) / of[draws].mean(axis=1), [2.5, 97.5])
    return f"{scores.mean():.4f} = {scores.mean() / of.mean():.1%} ({low:.0%} to {high:.0%})"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    for name in ("results", "challenge", "answers", "translations"):
        parser.add_argument(name, type=Path, metavar=name.upper())
    options = parser.parse_args()
    table = pl.read_csv(options.translations, infer_schema=False)
    playlists = {str(each["pid"]): each for each in json.loads(options.challenge.read_bytes())["playlists"]}
    answers = json.loads(options.answers.read_bytes())["playlists"]
    titles = {ORIGINAL: pl.Series([playlists[pid]["name"] for pid in table["pid"]])} | table.drop("pid").to_dict()
    model = segue.load(options.results)
    whole = [
        [track["track_uri"] for track in playlists[pid]["tracks"]] + answers[pid]["hidden"] for pid in table["pid"]
    ]
    hidden = hidden_tracks(whole, model.corpus)

    def scored(tracks: np.ndarray) -> np.ndarray:
        return ndcg(hits(tracks, hidden), hidden)

    plain = replace(model, meanings=None)
    ways = {"literally": (plain, True), "by words": (plain, False)}
    ways |= {"with the encoder": (model, False)} if model.meanings else {}
    scores = {
        way: {name: scored(lists_for(each, texts, literal)) for name, texts in titles.items()}
        for way, (each, literal) in ways.items()
    }
    before = scores["literally"][ORIGINAL]
    print(f"NDCG of {len(table)} playlists, and its share of that of their original titles, taken literally")
    print(f"popularity: {share(scored(np.tile(model.corpus.chart[:DEPTH], (len(table), 1))), before)}")
    for way, by_language in scores.items():
        print(f"{way}:")
        for language, each in by_language.items():
            print(f"  {language}: {share(each, before)}")
        print(
            f"  all translations: {share(np.mean([by_language[name] for name in table.columns[1:]], axis=0), before)}"
        )
    for language in table.columns[1:]:
        print(f"{language}: {(keys_of(titles[language]) == keys_of(titles[ORIGINAL])).sum()} titles are unchanged")


if __name__ == "__main__":
    main()

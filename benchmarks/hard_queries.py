"""How `main` does with unknown songs, new releases and the corpus's own playlists, and whether its reasons hold.

python -m benchmarks.hard_queries RESULTS [TRIAL ...]

RESULTS must hold the local sample and the local `main`, as `evaluate` leaves them. The trials `own` and `new` each
fit the ranker again, with the same settings.
"""

import argparse
from dataclasses import replace
from pathlib import Path

import numpy as np
import polars as pl

import segue
from segue.answering import answer
from segue.data import store
from segue.data.layout import Layout
from segue.data.masking import Answers
from segue.data.queries import Queries
from segue.data.ranking import DEPTH, Ranking
from segue.data.rows import Rows
from segue.data.samples import LOCAL, REPORTED
from segue.evaluation.metrics import hits, ndcg
from segue.models.popularity import Popularity
from segue.ranker.ranker import Ranker

NEW_SHARE = 0.1
SUGGESTIONS, LISTED, DEEPEST = 500, 10, 2000


class Trials:
    def __init__(self, results):
        model, layout = segue.load(results, "main", LOCAL), Layout(results)
        self.corpus, self.ranker = model.corpus, model.stored["main"]
        self.settings, self.rng = Ranker.Settings(**model.settings["main"]), np.random.default_rng(0)
        queries, hidden = (
            store.load(layout.queries(REPORTED), Queries),
            store.load(layout.answers(REPORTED), Answers).hidden,
        )
        (seeded,) = np.nonzero(queries.seeds.lengths)
        self.queries, self.hidden = queries.take(seeded), hidden.take(seeded)

    def ranked(self, model, queries, corpus=None):
        return answer(model, queries, DEPTH, Popularity.fit(corpus or self.corpus)).tracks

    def score(self, tracks, hidden=None):
        hidden = hidden or self.hidden
        return ndcg(hits(tracks, hidden), hidden)[hidden.lengths > 0].mean()

    def unknown(self):
        """Every seed becomes a song that the corpus lacks, by the same artist. The titles go too."""
        seeds, facts = self.queries.seeds, self.queries.playlists.with_columns(title=pl.lit(None, pl.String))
        lacking, artists = seeds._replace(ids=-np.ones_like(seeds.ids)), self.corpus.track_artists[seeds.ids]
        queries = Queries.of(facts, lacking, self.queries.positions, self.corpus, artists)
        ours, popular = (self.score(self.ranked(each, queries)) for each in (self.ranker, Popularity.fit(self.corpus)))
        print(f"unknown songs: NDCG {ours:.4f}, {ours / popular:.2f} times popularity's {popular:.4f}")

    def own(self):
        """The queries join the corpus without their hidden tracks, and are then asked as its own playlists."""
        corpus, lists, seeds = self.corpus, self.corpus.sequences, self.queries.seeds
        joined = Rows.of([*lists.lengths, *seeds.lengths], np.concatenate([lists.ids, seeds.ids]), lists.width)
        added = pl.LazyFrame({"title": self.queries.titles})
        larger = corpus.with_sequences(pl.concat([corpus.playlists, added], how="diagonal"), joined)
        queries = replace(self.queries, own_playlists=corpus.size + np.arange(len(self.queries)))
        inside = self.score(self.ranked(Ranker.fit(larger, self.settings), queries, larger))
        outside = self.score(self.ranked(self.ranker, self.queries))
        print(f"own playlists: NDCG {inside:.4f}, and {outside:.4f} as strangers ({inside / outside - 1:+.1%})")

    def new(self):
        """A tenth of the tracks leaves all playlists, and is given as a catalogue or not at all."""
        lists, hidden = self.corpus.sequences, self.hidden
        new = (self.rng.random(lists.width) < NEW_SHARE) & (self.corpus.track_counts > 0)
        without = self.corpus.with_sequences(self.corpus.playlists, lists.keep(~new[lists.ids]))
        catalogued = replace(without, tracks=without.tracks.with_columns(new=pl.Series(new)))
        ours, blind = (
            self.ranked(Ranker.fit(each, self.settings), self.queries, each) for each in (catalogued, without)
        )
        artists, rule = self.corpus.track_artists, blind.copy()
        for query, tracks in enumerate(rule):
            seeds = self.queries.seeds.row(query)
            counts = np.bincount(artists[seeds] + 1, minlength=artists.max() + 2)[artists + 1] * (artists >= 0)
            first = np.setdiff1d(np.flatnonzero(new & (counts > 0)), seeds)
            tracks[:] = np.concatenate([first[np.argsort(-counts[first], kind="stable")], tracks])[:DEPTH]
        for name, tracks in (("main", ours), ("the seeds' artists' new tracks first", rule), ("no catalogue", blind)):
            recall = (hits(tracks, hidden) & new[tracks]).sum() / new[hidden.ids].sum()
            print(
                f"new releases, {name}: recall@{DEPTH} {recall:.3f}; NDCG {self.score(tracks):.4f}, "
                f"and {self.score(tracks, hidden.keep(~new[hidden.ids])):.4f} on the other tracks alone"
            )

    def reasons(self):
        """How many places a suggestion falls without the seed that its reason names, and without a random seed."""
        several = self.queries.take(np.flatnonzero(self.queries.seed_sets.lengths > 1))
        queries = several.take(self.rng.integers(len(several), size=SUGGESTIONS))
        places, seeds = self.rng.integers(LISTED, size=SUGGESTIONS), queries.seeds
        tracks = self.ranker.rank(queries, LISTED).tracks[np.arange(SUGGESTIONS), places]
        named = self.ranker.reasons(queries, Ranking(tracks[:, None], np.ones((SUGGESTIONS, 1))).rows(seeds.width)).seed

        def fall(removed):
            kept = seeds.ids != removed[seeds.owners]
            fewer = replace(queries, seeds=seeds.keep(kept), positions=queries.positions[kept])
            found = self.ranker.rank(fewer, DEEPEST).tracks == tracks[:, None]
            return (np.where(found.any(axis=1), found.argmax(axis=1), DEEPEST) - places)[named >= 0].mean()

        by_named, by_random = fall(named), fall(seeds.ids[seeds.starts[:-1] + self.rng.integers(seeds.lengths)])
        print(f"reasons: {by_named:.1f} places without the named seed, and {by_random:.1f} without a random one")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("results", type=Path)
    parser.add_argument("trials", nargs="*", default=["unknown", "reasons", "own", "new"], help="default: %(default)s")
    options = parser.parse_args()
    trials = Trials(options.results)
    for name in options.trials:
        getattr(trials, name)()

"""Each method against a naive implementation of its equation, as submitted and as printed."""

from collections import Counter
from math import log, sqrt

import numpy as np
import polars as pl
import pytest
import torch
from rapidfuzz import fuzz

from segue.contract import fit_model
from segue.methods import REGISTRY
from segue.models.als import row_factors, track_factors
from segue.models.bpr_mf import descend
from segue.models.names import normalised
from segue.pipeline.config import merged, read_yaml
from tests.support import ROOT, corpus_of, queries_of, random_playlists


class Case:
    def __init__(self, seed, methods):
        self.methods = methods
        lists, self.titles = random_playlists(seed, 60, 150, 25)
        self.dates = np.random.default_rng(seed).permutation(60)
        self.corpus = corpus_of(lists, self.titles, modified_at=self.dates)
        self.sets = [set(self.corpus.sequences.row(p).tolist()) for p in range(60)]
        self.count = Counter(track for tracks in self.sets for track in tracks)
        self.idf = {track: log(60 / n) for track, n in self.count.items()}
        self.queries = queries_of(
            self.corpus,
            random_playlists(seed + 99, 6, 150, 8)[0],
            ["ROCK!", "chills", "road trap", "zzz", None, "partyy"],
        )

    def fit(self, name, **changes):
        self.settings = self.methods.get(name, {}) | changes
        return fit_model(REGISTRY[name].code, self.corpus, self.settings)

    def check(self, model, naive):
        ranking = model.rank(self.queries, 150)
        for row, title in enumerate(self.queries.titles):
            seeds = set(self.queries.seeds.row(row).tolist())
            expected = {track: score for track, score in naive(seeds, title).items() if track not in seeds}
            held = ranking.tracks[row] >= 0
            assert dict(
                zip(ranking.tracks[row][held].tolist(), ranking.scores[row][held], strict=True)
            ) == pytest.approx(expected, rel=1e-4, abs=1e-6)
            assert (np.diff(ranking.scores[row][held]) <= 0).all()

    def nearest(self, seeds, similarity):
        sharing = sorted((p for p in range(60) if self.sets[p] & seeds), key=lambda p: -self.dates[p])
        return best(
            {p: similarity(self.sets[p]) for p in sharing[: self.settings["recent"] or None]},
            self.settings["neighbours"],
        )

    def matched(self, title, names):
        if title is not None:
            name = normalised(pl.Series([title]))[0]
            match = max(names, key=lambda known: fuzz.ratio(name, known))
            return match if fuzz.ratio(name, match) > self.settings["least_ratio"] else None


def name_counts(titles, lists):
    counts = {}
    for name, tracks in zip(normalised(pl.Series(titles)), lists, strict=True):
        counts.setdefault(name, Counter()).update(tracks)
    return counts


def best(scores, k):
    return dict(sorted(scores.items(), key=lambda pair: (-round(pair[1], 9), pair[0]))[:k])


def added(terms):
    scores = Counter()
    for track, value in terms:
        scores[track] += value
    return scores


@pytest.fixture(params=[(preset, seed) for preset in ("submitted", "paper") for seed in range(3)], ids=str)
def case(request, defaults):
    preset, seed = request.param
    changes = read_yaml([ROOT / "config/presets/paper.yaml"]) if preset == "paper" else {}
    return Case(seed, merged(defaults, changes)["methods"])


def test_popularity(case):
    case.check(case.fit("popularity"), lambda *_: case.count)


def test_item_cf(case):
    model = case.fit("item_cf", neighbours=6)
    shrinkage, e = case.settings["shrinkage"], case.settings["seed_exponent"]
    low, high = min(case.idf.values()), max(case.idf.values())

    def similar(seed):
        shared = Counter(track for tracks in case.sets if seed in tracks for track in tracks - {seed})
        return best(
            {
                t: n / (case.count[seed] + shrinkage) ** e / (case.count[t] + shrinkage) ** (1 - e)
                for t, n in shared.items()
            },
            6,
        )

    def weight(seed):
        return (case.idf[seed] - low) / (high - low) if case.settings["scale_idf"] else case.idf[seed]

    case.check(model, lambda seeds, _: added((t, weight(s) * sim) for s in seeds for t, sim in similar(s).items()))


@pytest.mark.parametrize("recent", [0, 9])
def test_s_knn(case, recent):
    def naive(seeds, _):
        nearest = case.nearest(seeds, lambda tracks: len(tracks & seeds) / sqrt(len(tracks) * len(seeds)))
        return added(
            (t, sim * (case.settings["idf_offset"] + case.idf[t])) for p, sim in nearest.items() for t in case.sets[p]
        )

    case.check(case.fit("s_knn", neighbours=5, recent=recent), naive)


@pytest.mark.parametrize("recent", [0, 9])
def test_idf_knn(case, recent):
    def vector(tracks):
        return {track: case.idf[track] / (len(tracks) + 50) for track in tracks}

    def similarity(a, b):
        dot, norms = (
            sum(a[t] * b[t] for t in a.keys() & b.keys()),
            [sqrt(sum(x * x for x in v.values())) for v in (a, b)],
        )
        return dot / (norms[0] * norms[1] if case.settings["cosine"] else sum(norms))

    def naive(seeds, _):
        nearest = case.nearest(seeds, lambda tracks: similarity(vector(seeds), vector(tracks)))
        votes = case.settings["tf_idf_votes"]
        return added(
            (t, sim * (own if votes else 1)) for p, sim in nearest.items() for t, own in vector(case.sets[p]).items()
        )

    case.check(case.fit("idf_knn", neighbours=5, recent=recent), naive)


@pytest.mark.parametrize("name", ["als_mf", "bpr_mf"])
def test_factor_methods_follow_equation_4(case, name):
    model = case.fit(name, factors=8)
    vectors = dict(zip(model.tracks.items.tolist(), model.tracks.vectors(), strict=True))
    assert vectors.keys() == case.count.keys()

    def naive(seeds, _):
        mean = sum(case.idf[s] * vectors[s] for s in seeds) / sum(case.idf[s] for s in seeds) if seeds else None
        return {track: vector @ mean for track, vector in vectors.items() if seeds}

    case.check(model, naive)


def test_als_steps_are_least_squares_and_reach_the_best_low_rank_fit():
    ratings = corpus_of(random_playlists(0, 60, 150, 25)[0]).playlist_tracks
    dense, ridge = ratings.matrix().toarray().astype(float), 0.08 * np.eye(5)
    start = rows = row_factors(ratings, 5, 5, 0.08, 0.2, 0)
    for _ in range(4):
        tracks = np.linalg.solve(rows.T @ rows + ridge, rows.T @ dense).T
        rows = np.linalg.solve(tracks.T @ tracks + ridge, tracks.T @ dense.T).T
    assert track_factors(ratings, start, 0.08, 3) == pytest.approx(tracks, abs=1e-3)
    assert np.sum((dense - rows @ tracks.T) ** 2) < 1.02 * np.sum(np.linalg.svd(dense)[1][5:] ** 2)


def test_als_on_ratings_of_one_gives_the_vectors_of_implicit():
    ratings = corpus_of(random_playlists(0, 600, 150, 25)[0]).playlist_tracks
    by_implicit = row_factors(ratings.weighted(np.ones(len(ratings.ids))), 8, 3, 0.08, 0.2, 0)
    assert np.linalg.norm(row_factors(ratings, 8, 3, 0.08, 0.2, 0) - by_implicit) < 0.01 * np.linalg.norm(by_implicit)


def test_bpr_steps_follow_the_gradient_of_its_objective():
    sets, rng = corpus_of(random_playlists(0, 20, 40, 10)[0]).playlist_tracks, np.random.default_rng(0)
    order, rivals = rng.permutation(sets.height), rng.permutation(sets.ids)
    found = [rng.normal(size=shape).astype(np.float32) for shape in ((sets.height, 5), (sets.width, 5), sets.width)]
    playlists, tracks, biases = expected = [torch.tensor(values) for values in found]
    pairs = [(playlist, track) for playlist in order for track in sets.row(playlist)]
    for (playlist, liked), rival in zip(pairs, rivals, strict=True):
        if rival not in sets.row(playlist):
            pair = [liked, rival]
            taste, vectors, offsets = used = [
                values.clone().requires_grad_() for values in (playlists[playlist], tracks[pair], biases[pair])
            ]
            better, worse = vectors @ taste + offsets
            ((better - worse).sigmoid().log() - 0.02 / 2 * sum(values.square().sum() for values in used)).backward()
            playlists[playlist] += 0.1 * taste.grad
            tracks[pair] += 0.1 * vectors.grad
            biases[pair] += 0.1 * offsets.grad
    descend(sets, order, rivals, *found, 0.1, 0.02)
    for ours, naive in zip(found, expected, strict=True):
        assert ours == pytest.approx(naive.numpy(), abs=1e-4)


def test_string_match(case):
    model, counts = case.fit("string_match"), name_counts(case.titles, case.sets)
    case.check(model, lambda _, title: counts.get(case.matched(title, model.names["name"]), {}))
    ranking = model.rank(case.queries, 150)
    order = [
        (-score, -case.count[track], track)
        for track, score in zip(ranking.tracks[0], ranking.scores[0], strict=True)
        if track >= 0
    ]
    assert order == sorted(order)


def test_title_mf(case):
    model = case.fit("title_mf", factors=4, neighbours=3)
    titles, lists = list(case.titles), list(case.sets)
    if case.settings["artists"]:
        for track, artist in enumerate(case.corpus.describe_tracks(np.arange(len(case.count)))["artist"]):
            titles.append(artist)
            lists.append({track: case.count[track]})
    counts, names = name_counts(titles, lists), model.names["name"].to_list()
    vectors = {names[item]: vector for item, vector in zip(model.factors.items, model.factors.vectors(), strict=True)}
    assert set(names) == set(counts)

    def naive(_, title):
        if (own := case.matched(title, names)) is None:
            return {}
        others = best({name: float(vector @ vectors[own]) for name, vector in vectors.items() if name != own}, 2)
        unit = 1 if case.settings["cosine"] else max(others.values())
        weights = {name: sim / unit for name, sim in others.items() if sim > 0} | {own: 1 + case.settings["own_weight"]}
        return added((track, weight * n) for name, weight in weights.items() for track, n in counts[name].items())

    case.check(model, naive)

"""Every feature of the ranker, worked out from its documented formula for one query and one track at a time."""

from collections import Counter
from functools import cache
from math import exp, log, log1p, sqrt
from statistics import fmean, stdev

import numpy as np
from scipy.stats import rankdata

KINDS = ("count", "next", "near", "far", "enclosed")


def amount(value):
    return log1p(value / 3e-3)


def share(value, total):
    return log1p(value / total / 3e-4) if total else 0


def trigrams(title):
    padded = f" {title.lower()} " if title else ""
    return {padded[at : at + 3] for at in range(len(padded) - 2)}


class Space:
    def __init__(self, sets):
        self.sets, self.counts, self.filled = sets, Counter(t for s in sets for t in s), sum(map(bool, sets))
        self.scale = cache(lambda row: 1 / sqrt(sum(self.idf(term) ** 2 for term in sets[row]) + 1))

    def idf(self, term):
        return log((self.filled + 1) / (self.counts[term] + 0.5))

    def cosine(self, frequencies, row):
        norm = sqrt(sum((f * self.idf(term)) ** 2 for term, f in frequencies.items()) + 1e-9)
        shared = sum(f * self.idf(term) ** 2 for term, f in frequencies.items() if term in self.sets[row])
        return shared / norm * self.scale(row)

    def between(self, a, b):
        return sum(self.idf(term) ** 2 for term in self.sets[a] & self.sets[b]) * self.scale(a) * self.scale(b)


class Naive:
    """`neighbours`, `support` and `offers` are the search's own choices, which test_features.py checks apart."""

    def __init__(self, corpus, tables, network, query, neighbours, support, offers, network_offer):
        self.lists = [corpus.sequences.row(p).tolist() for p in range(corpus.size)]
        self.artist, self.album = corpus.track_artists.tolist(), corpus.track_albums.tolist()
        self.tracks = Space([set(tracks) for tracks in self.lists])
        self.artists = Space([{self.artist[t] for t in tracks} for tracks in self.lists])
        self.titles, self.n = Space(list(map(trigrams, corpus.titles))), self.tracks.counts
        self.playlists, self.corpus = corpus.playlists.collect(), corpus
        self.ordinary = (self.playlists["followers"] <= 9).to_list()
        self.tables, self.network, self.query = tables, network, query
        self.neighbours, self.support, self.offers, self.network_offer = neighbours, support, offers, network_offer
        self.new = np.flatnonzero(corpus.new_tracks).tolist()
        self.row = query.playlists.row(0, named=True)
        self.seeds = list(zip(query.seeds.ids.tolist(), query.positions.tolist(), strict=True))
        self.seed_tracks = self.seed_set(range(len(self.artist)))
        self.seed_artists, self.seed_albums = self.seed_set(self.artist), self.seed_set(self.album)
        self.similarity = {p: self.similarity_to(p) for p in neighbours}
        self.weight = {p: (1 if self.ordinary[p] else 0.5) * sqrt(50 * self.tracks.scale(p)) for p in neighbours}

    def seed_set(self, group_of):
        filled = {position for _, position in self.seeds}
        length = self.row["length"] or max(filled, default=-1) + 61
        warm, sums = {group_of[t] for t in self.n}, {}
        for place, (track, position) in enumerate(self.seeds):
            own = sums.setdefault(group_of[track], dict.fromkeys(KINDS, 0))
            own["count"] += 1
            for kind, reach in (("next", 1.5), ("near", 6), ("far", 20)):
                distances = [abs(at - position) for at in range(length) if at not in filled]
                own[kind] += sum(exp(-(d - 0.5) / reach) - exp(-(d + 0.5) / reach) for d in distances)
            if place and group_of[self.seeds[place - 1][0]] == group_of[track]:
                own["enclosed"] += position - self.seeds[place - 1][1] - 1
        return {group: own for group, own in sums.items() if group in warm}

    def by_tracks(self, p, frequency=lambda _: 1):
        return self.tracks.cosine({t: frequency(own) for t, own in self.seed_tracks.items()}, p)

    def by_artists(self, p, kind):
        return self.artists.cosine({a: sqrt(own[kind]) for a, own in self.seed_artists.items()}, p)

    def by_title(self, p):
        terms = {term if term in self.titles.counts else None for term in trigrams(self.row["title"])}
        return self.titles.cosine(dict.fromkeys(terms, 1), p)

    def similarity_to(self, p):
        title = 0.3 * self.by_title(p) / sqrt(1 + len(self.seed_tracks))
        return (self.by_tracks(p) + 0.5 * self.by_artists(p, "count") + title) * (1 if self.ordinary[p] else 0.7)

    def tally(self, name, vote, for_artist=False):
        """A feature is a function of the candidate, and a query's feature a number."""
        votes = {p: vote(p) * self.weight[p] for p in self.neighbours}
        total = sum(votes.values())

        def among(sets, item):
            return share(sum(v for p, v in votes.items() if item in sets[p]), total)

        features = {name: lambda t: among(self.tracks.sets, t), f"query:{name}": amount(total)}
        if for_artist:
            features[f"{name}_for_artist"] = lambda t: among(self.artists.sets, self.artist[t])
        return features

    def facts(self, facts):
        means = {f"query:{name}": fmean([*map(fact, self.seed_tracks)] or [0]) for name, fact in facts.items()}
        return facts | means

    def holders(self, track):
        return [p for p, tracks in enumerate(self.tracks.sets) if track in tracks]

    def overall_signal(self):
        def supported(group_of):
            total = sum(self.support.values())
            return lambda t: share(sum(v for s, v in self.support.items() if group_of[s] == group_of[t]), total)

        return (
            self.tally("squared", lambda p: self.similarity[p] ** 2)
            | self.tally("fourth_power", lambda p: self.similarity[p] ** 4)
            | self.tally("ordinary", lambda p: self.similarity[p] ** 2 * self.ordinary[p], True)
            | {"artist_support": supported(self.artist)}
            | {"offers": lambda t: amount(self.offers[t])}
        )

    def tracks_signal(self):
        def rare(p):
            return sum((self.n[t] + 3) ** -0.75 for t in self.seed_tracks if t in self.lists[p]) / self.weight[p]

        squared = self.tally("squared", lambda p: self.by_tracks(p) ** 2, True)
        return self.tally("cosine", self.by_tracks) | squared | self.tally("rare", rare, True)

    def recent_signal(self):
        tracks = self.tally("tracks", lambda p: self.by_tracks(p, lambda own: own["near"] + own["far"] / 2) ** 2)
        return tracks | self.tally("artists", lambda p: self.by_artists(p, "near") ** 2, True)

    def title_signal(self):
        squared = self.tally("squared", lambda p: self.by_title(p) ** 2)
        return squared | self.tally("sixth_power", lambda p: self.by_title(p) ** 6, True)

    def feedback_signal(self):
        nearest = {p: self.similarity[p] ** 2 for p in self.neighbours[:200]}

        @cache
        def likeness(p):
            cosines = {q: self.tracks.between(p, q) + self.artists.between(p, q) for q in nearest}
            return 5 * sum(w * cosines[q] * (0.1 if p == q else 1) for q, w in nearest.items()) / sum(nearest.values())

        cubed = self.tally("cubed", lambda p: likeness(p) ** 3, True)
        return cubed | self.tally("eighth_power", lambda p: likeness(p) ** 8)

    def pairs_signal(self):
        def together(t):
            return [sum({s, t} <= self.tracks.sets[p] for p in self.neighbours) for s in self.seed_tracks] or [0]

        def strengths(t):
            sizes = [sqrt((self.n[s] + 5) * (self.n[t] + 5)) for s in self.seed_tracks] or [1]
            return np.divide(together(t), sizes)

        return {
            "strongest": lambda t: amount(max(strengths(t))),
            "squared": lambda t: amount(10 * fmean(strengths(t) ** 2)),
            "repeated": lambda t: amount(fmean(m > 1 for m in together(t))),
            "met": lambda t: amount(fmean(m > 0 for m in together(t))),
        }

    def proximity_signal(self):
        def of_track(weight):
            return lambda t: weight(self.seed_tracks[t]) / sqrt(self.n[t] + 2) if t in self.seed_tracks else 0

        def of_artist(kind):
            weights = {a: sqrt(own[kind]) * self.artists.idf(a) ** 2 for a, own in self.seed_artists.items()}
            return lambda t: weights.get(self.artist[t], 0)

        def sums(weight, after, before, nearest, group_of):
            got, total = Counter(), 0
            for p in self.neighbours[:nearest]:
                for at, source in enumerate(self.lists[p]):
                    if given := weight(source) * sqrt(self.similarity[p]):
                        total += given
                        for other, track in enumerate(self.lists[p]):
                            decay = exp(-abs(other - at) / (after if other > at else before))
                            got[group_of[track]] += given * decay * (other != at)
            return (lambda t: share(got[group_of[t]], total)), total

        features = {}
        for name, kind in {
            "after": (of_track(lambda own: own["next"] + 0.02), 1, 0.01),
            "before": (of_track(lambda own: own["next"] + 0.02), 0.01, 1),
            "near": (of_track(lambda _: 1), 4, 4),
            "far": (of_track(lambda _: 1), 20, 20),
            "late_near": (of_track(lambda own: own["near"]), 2, 1),
            "late_far": (of_track(lambda own: own["far"]), 10, 5),
            "artist": (of_artist("count"), 3, 3),
            "late_artist": (of_artist("near"), 8, 4),
        }.items():
            features[name], total = sums(*kind, 400, range(len(self.artist)))
            features |= {f"query:{name}": amount(total), f"{name}_for_artist": sums(*kind, 150, self.artist)[0]}
        return features

    def own_artist_signal(self):
        return {k: lambda t, k=k: amount(self.seed_artists.get(self.artist[t], {}).get(k, 0)) for k in KINDS}

    def own_album_signal(self):
        return {k: lambda t, k=k: amount(self.seed_albums.get(self.album[t], {}).get(k, 0)) for k in KINDS}

    def named_signal(self):
        labels = self.corpus.describe_tracks(np.arange(len(self.artist))).select("name", "artist", "album").rows()
        names = Space([set(" ".join(row).lower().split()) if self.n[t] else set() for t, row in enumerate(labels)])
        words = {word if word in names.counts else None for word in (self.row["title"] or "").lower().split()}

        def weight(terms):
            return sum(names.idf(word) ** 2 for word in terms)

        return {
            "share": lambda t: amount(weight(words & names.sets[t]) / (weight(words) or 1)),
            "weight": lambda t: amount(weight(words & names.sets[t]) * names.scale(t)),
        }

    def new_releases_signal(self):
        def among(group_of):
            return lambda t: (t in self.new) * log1p(sum(group_of[other] == group_of[t] for other in self.new))

        return {"new": lambda t: float(t in self.new), "of_artist": among(self.artist), "on_album": among(self.album)}

    def popularity_signal(self):
        def artist_holders(t):
            return [p for p, artists in enumerate(self.artists.sets) if self.artist[t] in artists]

        def siblings(t, group_of):
            return [other for other in self.n if self.n[other] and group_of[other] == group_of[t]]

        counts = {
            "playlists": lambda t: self.n[t],
            "ordinary_playlists": lambda t: sum(self.ordinary[p] for p in self.holders(t)),
            "artist_playlists": lambda t: len(artist_holders(t)),
            "artist_ordinary_playlists": lambda t: sum(self.ordinary[p] for p in artist_holders(t)),
            "artist_entries": lambda t: sum(self.n[other] for other in siblings(t, self.artist)),
            "artist_tracks": lambda t: len(siblings(t, self.artist)),
        }
        return self.facts({name: lambda t, count=count: log1p(count(t)) for name, count in counts.items()})

    def habits_signal(self):
        def lists(t):
            return [self.lists[p] for p in self.holders(t)]

        def alone(t):
            return sum(1 / sum(self.artist[other] == self.artist[t] for other in tracks) for tracks in lists(t))

        return self.facts(
            {
                "playlist_length": lambda t: log1p(fmean([*map(len, lists(t))] or [0])),
                "place": lambda t: sum((each.index(t) + 0.5) / len(each) - 0.5 for each in lists(t)) / (self.n[t] + 1),
                "alone": lambda t: log((alone(t) + 0.3) / (self.n[t] + 0.5)),
            }
        )

    def dates_signal(self):
        ranks = rankdata(self.playlists["modified_at"]) / len(self.lists)

        def dates(t):
            return [ranks[p] for p in self.holders(t) if self.ordinary[p]]

        return self.facts({"mean_date": lambda t: fmean([*dates(t), 0.5]), "first_date": lambda t: min([*dates(t), 1])})

    def query_signal(self):
        artists, given = [self.artist[t] for t, _ in self.seeds], max(len(self.seeds), 1)
        values = {
            "seeds": log1p(len(self.seed_tracks)),
            "no_seed": len(self.seed_tracks) == 0,
            "one_seed": len(self.seed_tracks) == 1,
            "titled": self.row["title"] is not None,
            "scattered": [position for _, position in self.seeds] != list(range(len(self.seeds))),
            "declared": self.row["length"] is not None,
            "rest": log1p(self.row["length"] - len(self.seeds)) if self.row["length"] else 0,
            "artists": len(self.seed_artists) / given,
            "albums": len(self.seed_albums) / given,
            "runs": sum(artists[at] == artists[at - 1] for at in range(1, len(artists))) / given,
        }
        return {f"query:{name}": float(value) for name, value in values.items()}

    def neural_signal(self):
        factors, (query,) = self.network.items, self.network.query_vectors(self.query)
        vectors, length = dict(zip(factors.items.tolist(), factors.vectors(), strict=True)), np.linalg.norm
        vectors |= {t: vectors[len(self.artist) + self.artist[t]] for t in self.new}
        logits = {t: vectors[t] @ query + 0.7 * log(self.n[t] or 0.5) for t in [*self.n, *self.new]}
        best = self.network_offer[0]
        seeds = sorted(self.seed_tracks, key=lambda s: -self.seed_tracks[s]["near"])[:32]

        def cosine(a, b):
            return a @ b / length(a) / length(b)

        def to_seeds(t):
            return np.array([cosine(vectors[t], vectors[s]) for s in seeds] or [0])

        return {
            "logit": lambda t: logits[t] - logits[best],
            "dot": lambda t: (vectors[t] - vectors[best]) @ query,
            "cosine": lambda t: cosine(vectors[t], query),
            "length": lambda t: length(vectors[t]),
            "nearest": lambda t: max(to_seeds(t)),
            "attended": lambda t: np.average(to_seeds(t), weights=np.exp(10 * to_seeds(t))),
            "mean": lambda t: fmean(to_seeds(t)),
            "late": lambda t: np.average(to_seeds(t), weights=[self.seed_tracks[s]["near"] for s in seeds] or None),
            # The offer comes from vectors that were rounded to bytes once more.
            "query:spread": (log(sum(exp(logits[t] - logits[best]) for t in self.network_offer)), 0.05),
            "query:length": length(query),
        }

    def audio_features_signal(self):
        table = self.tables["audio_features"]
        names = ["energy", "loudness", "tempo", "danceability", "speechiness", "acousticness", "instrumentalness"]
        names.append("valence")
        scores = [[(v - fmean(table[name])) / stdev(table[name]) for v in table[name]] for name in names]
        own = dict(zip(table["track"], np.transpose(scores), strict=True))

        @cache
        def sound(t):
            siblings = [own[other] for other in own if self.artist[other] == self.artist[t] and self.n[other]]
            return own[t] if t in own else np.mean(siblings, axis=0) if siblings else None

        def centre(weights):
            known = {t: w for t, w in weights.items() if sound(t) is not None}
            return np.average([*map(sound, known)], 0, [*known.values()]) if known else np.zeros(len(names))

        def gaps(t, middle):
            return np.abs((0 if sound(t) is None else sound(t)) - middle)

        of_seeds, of_support = centre(dict.fromkeys(self.seed_tracks, 1)), centre(self.support)
        usable = [t for t in self.seed_tracks if sound(t) is not None]
        return {name: lambda t, at=at: gaps(t, of_seeds)[at] for at, name in enumerate(names)} | {
            "known": lambda t: float(t in own),
            "estimated": lambda t: float(sound(t) is not None),
            "from_seeds": lambda t: sqrt(fmean(gaps(t, of_seeds) ** 2)),
            "from_support": lambda t: sqrt(fmean(gaps(t, of_support) ** 2)),
            "query:estimated": len(usable) / max(len(self.seed_tracks), 1),
            "query:spread": sqrt(fmean([fmean(gaps(t, of_seeds) ** 2) for t in usable] or [0])),
        }

    def artist_genres_signal(self):
        given = dict(self.tables["artist_genres"].rows())
        space = Space([set(given.get(artist, ())) for artist in range(max(self.artist) + 1)])

        def cosine_with(weights):
            profile, total = Counter(), sum(weight for _, weight in weights)
            for artist, weight in weights:
                profile.update(dict.fromkeys(space.sets[artist], weight / total * space.scale(artist)))
            return lambda t: space.cosine(profile, self.artist[t])

        return {
            "genres": lambda t: log1p(len(space.sets[self.artist[t]])),
            "with_seeds": cosine_with([(a, own["count"]) for a, own in self.seed_artists.items()]),
            "with_late": cosine_with([(a, own["near"]) for a, own in self.seed_artists.items()]),
            "with_support": cosine_with([(self.artist[t], value) for t, value in self.support.items()]),
        }

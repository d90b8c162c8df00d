"""NEURAL: a network that predicts a playlist's hidden tracks from its other tracks and its title.

A track's vector is the sum of its own, its artist's and its album's. A query's vector comes from three means:
of its seeds' vectors, of those of its last seeds, and of its title's words. A track's logit is the dot product
of the two vectors plus 0.7 ln n(track).
"""

from dataclasses import dataclass
from typing import Annotated, Any, Literal, NamedTuple

import numpy as np
from pydantic import Field

from segue.data.corpus import Corpus
from segue.data.queries import Queries
from segue.data.ranking import Ranking
from segue.data.rows import Flags, Floats, Ints, Rows
from segue.data.terms import Vocabulary
from segue.data.vectors import pooled
from segue.models.factors import Factors
from segue.models.layers import Layer, relu
from segue.settings import Amount, BaseSettings, Count, Positive, ShareBelowOne, Whole

POPULARITY_EXPONENT = 0.7
# A track that no playlist holds counts as being in half of one.
LEAST_COUNT = 0.5
# The prior is stored as one more dimension, shrunk to the size of the others so that bytes resolve them all.
PRIOR_SHRINK = 16
# Numbers of seeds fall into classes that grow by about 60% each.
SIZE_CLASSES, CLASSES_PER_DOUBLING = 12, 1.5
# Going back over this share of the seeds, a seed's weight among the last ones falls to 1/e.
LAST_SHARE = 0.2


class Encoder(NamedTuple):
    """From a query's three means to its vector. `gains` and `shifts` have a row for each size class."""

    gains: Any
    shifts: Any
    projection: Layer
    hidden: Layer
    output: Layer

    def mixed(self, means: list[Any], sizes: Any) -> Any:
        return sum(self.gains[sizes, place, None] * mean for place, mean in enumerate(means))

    def encoded(self, mixed: Any, sizes: Any) -> Any:
        # Stacked products take one query at a time, so a query gets the same vector in any batch.
        plain = self.projection(mixed[:, None]) + self.shifts[sizes, None]
        return (plain + self.output(relu(self.hidden(plain))))[:, 0]


@dataclass(frozen=True)
class Neural:
    """The `items` are the tracks and then the artists, each of whom stands in for a song of theirs without a vector.

    An artist's vector is the mean of their tracks', by plays. `searched` has the most played tracks again,
    with their `priors` as a last dimension.
    """

    items: Factors
    priors: Floats
    searched: Factors
    most_searched: int
    words: Vocabulary
    word_vectors: Floats
    encoder: Encoder

    class Settings(BaseSettings):
        dimensions: Count = 128
        """The length of each vector."""
        epochs: Count = 24
        """Passes over the playlists."""
        most_playlists: Count = 700_000
        """Playlists seen over all epochs. A large corpus gets fewer epochs, but at least two."""
        learning_rate: Positive = 0.4
        """Adagrad's step size for the vectors."""
        decay: Amount = 2.5
        """Over the whole training, weight decay shrinks a vector by exp(-decay)."""
        dropout: ShareBelowOne = 0.2
        """The share of a training query's dimensions that are set to 0."""
        searched: Annotated[int, Field(ge=500)] = 60_000
        """So many of the most played tracks can be recommended."""
        device: Literal["cpu", "gpu"] = "cpu"
        """Where it trains. With gpu, the workflow asks for one."""
        seed: Whole = 0
        """Seeds the fit."""

    @staticmethod
    def fit(corpus: Corpus, settings: Settings) -> Neural:
        from segue.models.neural_training import Training  # Only fitting needs torch.

        words, titles = Vocabulary.of(corpus.titles, "words")
        tracks, word_vectors, encoder = Training(corpus, titles, _priors(corpus.track_counts), settings).run()
        return Neural(*_searchable(corpus, tracks, settings.searched), words, word_vectors, encoder)

    def refreshed(self, old_corpus: Corpus, corpus: Corpus) -> Neural:
        """For another corpus, without training. A track that has no vector takes its album's mean, or its artist's."""
        former = old_corpus.track_ids(corpus.track_uris)
        tracks = self.items.of_items(np.maximum(former, 0))
        tracks[former < 0] = 0
        for groups in (corpus.track_albums, corpus.track_artists):
            (lacking,) = np.nonzero(~tracks.any(axis=1) & (groups >= 0))
            tracks[lacking] = pooled(_group_shares(groups, corpus, tracks).take(groups[lacking]), tracks)
        return Neural(*_searchable(corpus, tracks, self.most_searched), self.words, self.word_vectors, self.encoder)

    def rank(self, queries: Queries, n: int) -> Ranking:
        return Ranking.of_rows(self.best(self.query_vectors(queries), n, queries.seed_sets), n)

    def query_vectors(self, queries: Queries) -> Floats:
        seeds, _ = queries.seeds_and_artists()
        seeds = seeds.keep(self.items.places[seeds.ids] >= 0)
        words = self.words.terms(queries.title_letters)
        return self.playlist_vectors(seeds, ~queries.playlists["scattered"].to_numpy(), words)

    def playlist_vectors(self, seeds: Rows, ordered: Flags, words: Rows) -> Floats:
        """From tracks that have a vector. The last ones count for more in a playlist that is `ordered`."""
        words, sizes = words.keep(words.ids != self.words.unknown), size_classes(seeds)
        means = [
            self.items.mean(seeds),
            self.items.mean(last_seeds(seeds, ordered)),
            pooled(averaging(words), self.word_vectors),
        ]
        return self.encoder.encoded(self.encoder.mixed(means, sizes), sizes)

    def best(self, vectors: Floats, n: int, exclude: Rows) -> Rows:
        """The n tracks with the highest logits for each query vector."""
        return self.searched.top(np.column_stack([vectors, np.full(len(vectors), PRIOR_SHRINK)]), n, exclude)


def _priors(counts: Ints) -> Floats:
    return (POPULARITY_EXPONENT * np.log(np.maximum(counts, LEAST_COUNT))).astype(np.float32)


def _searchable(corpus: Corpus, tracks: Floats, most: int) -> tuple[Factors, Floats, Factors, int]:
    """The fields from `items` to `most_searched`."""
    artists = pooled(_group_shares(corpus.track_artists, corpus, tracks), tracks)
    priors, best = _priors(np.pad(corpus.track_counts, (0, len(artists)))), np.sort(corpus.chart[:most])
    searched = Factors.of(np.column_stack([tracks[best], priors[best] / PRIOR_SHRINK]))
    return Factors.of(np.concatenate([tracks, artists])), priors, searched.renumbered(best, len(tracks)), most


def _group_shares(groups: Ints, corpus: Corpus, vectors: Floats) -> Rows:
    """Each artist's or album's warm tracks that have a vector, weighted by their share of its plays."""
    (tracks,) = np.nonzero((groups >= 0) & (corpus.track_counts > 0) & vectors.any(axis=1))
    members = Rows.of_pairs(groups[tracks], tracks, int(groups.max()) + 1, len(groups))
    plays = corpus.track_counts[members.ids]
    return members.weighted(plays / members.sums(plays)[members.owners])


def size_classes(seeds: Rows) -> Ints:
    return np.minimum(np.ceil(np.log2(seeds.lengths + 1) * CLASSES_PER_DOUBLING), SIZE_CLASSES - 1).astype(np.int64)


def averaging(rows: Rows) -> Rows:
    return rows.weighted(1 / rows.lengths[rows.owners])


def last_seeds(seeds: Rows, ordered: Flags) -> Rows:
    """Weights that grow towards the end of each `ordered` row and sum to 1 there. Other rows have weights of 0."""
    lengths = seeds.lengths[seeds.owners]
    weights = np.exp((seeds.places + 1 - lengths) / np.maximum(LAST_SHARE * lengths, 1))
    return seeds.weighted(weights / seeds.sums(weights)[seeds.owners] * ordered[seeds.owners])

"""Each playlist's accuracy, and what accuracy hides.

A query's hidden tracks are a set, never empty. One that the corpus lacks has an id past the corpus's own, so it
counts among the hidden tracks and is never hit.
"""

from collections.abc import Sequence

import numpy as np
import polars as pl

from segue.compiled import compiled
from segue.data.corpus import Corpus
from segue.data.ranking import DEPTH
from segue.data.rows import Flags, Floats, Ints, Rows
from segue.evaluation.settings import AT_CUTOFF

# The challenge's metrics, of a whole list.
METRICS = ("r_precision", "r_precision_artist", "ndcg", "clicks")
GAINS = 1 / np.log2(np.arange(DEPTH) + 2)
PAGE = 10
NO_HIT_CLICKS = 51
ARTIST_CREDIT = 0.25


def metric_names(cutoffs: Sequence[int]) -> list[str]:
    return [*METRICS, *(f"{name}@{cutoff}" for cutoff in cutoffs for name in AT_CUTOFF)]


def hits(tracks: Ints, hidden: Rows) -> Flags:
    """Which of each query's ranked tracks are among its hidden ones."""
    return _hits(np.ascontiguousarray(tracks), hidden)


def hit_ranks(found: Flags) -> Rows:
    """Where each query's hits stand, from 0 and rising."""
    return Rows.of(found.sum(axis=1), np.nonzero(found)[1], found.shape[1])


def ideal_gain(hidden: Rows) -> Floats:
    return _ideal_gain(hidden.lengths, DEPTH)


def ndcg(found: Flags, hidden: Rows) -> Floats:
    return measured("ndcg", hit_ranks(found), hidden.lengths)


def measured(metric: str, ranks: Rows, sizes: Ints) -> Floats:
    """One metric for each query, from its `hit_ranks` and its number of hidden tracks, |G|. Of the first k tracks:

    recall       hits / |G|
    precision    hits / k, however short the list
    ndcg         a hit at rank r gains 1 / log2(r + 1), over the gain of min(|G|, k) hits at the top
    map          the sum of the precision at each hit's rank, over |G|
    mrr          1 / the first hit's rank, or 0
    hit_rate     1 if there is a hit
    r_precision  hits among the first |G|, over |G|
    clicks       the pages of ten before the first hit, or 51

    A name without a cut-off, unlike `recall@20`, has k = 500.
    """
    name, _, cutoff = metric.partition("@")
    k = int(cutoff or DEPTH)
    ranks = ranks.keep(ranks.ids < k)
    rank, is_first = ranks.ids, ranks.places == 0
    match name:
        case "recall":
            return ranks.lengths / sizes
        case "precision":
            return ranks.lengths / k
        case "ndcg":
            return ranks.sums(GAINS[rank]) / _ideal_gain(sizes, k)
        case "map":
            return ranks.sums((ranks.places + 1) / (rank + 1)) / sizes
        case "mrr":
            return ranks.sums(is_first / (rank + 1))
        case "hit_rate":
            return ranks.sums(is_first)
        case "r_precision":
            return ranks.sums(rank < sizes[ranks.owners]) / sizes
        case "clicks":
            return np.where(ranks.lengths > 0, ranks.sums(is_first * (rank // PAGE)), NO_HIT_CLICKS)
    raise ValueError(f"{metric} is no metric of ranks")


def merit(measure: str, ranks: Rows, sizes: Ints) -> Floats:
    """What tuning maximises: the measure from 0 to 1, with clicks turned so that more is better."""
    values = measured(measure, ranks, sizes)
    return 1 - values / NO_HIT_CLICKS if measure == "clicks" else values


def accuracy(tracks: Ints, hidden: Rows, track_artists: Ints, cutoffs: Sequence[int] = ()) -> pl.DataFrame:
    """The columns `metric_names`, for each query.

    R-precision with artists adds 0.25 for each distinct artist that the first |G| tracks share with the hidden ones.
    """
    ranks, sizes = hit_ranks(hits(tracks, hidden)), hidden.lengths
    ranked = (np.arange(tracks.shape[1]) < sizes[:, None]) & (tracks >= 0)
    top = Rows.of(ranked.sum(axis=1), tracks[ranked], hidden.width)
    shared = _artists(top, track_artists).matrix().multiply(_artists(hidden, track_artists).matrix()).getnnz(axis=1)
    with_artists = measured("r_precision", ranks, sizes) + ARTIST_CREDIT * shared / sizes
    return pl.DataFrame(
        {
            name: with_artists if name == "r_precision_artist" else measured(name, ranks, sizes)
            for name in metric_names(cutoffs)
        }
    )


def beyond_accuracy(tracks: Ints, hidden: Rows, corpus: Corpus, depth: int) -> dict[str, float | None]:
    """Of the first `depth` tracks of each list:

    coverage: the share of the corpus's tracks that appear at all.
    popularity_bias: their geometric mean popularity over that of the hidden tracks; 1 is no bias.
    artist_diversity: distinct artists for each track that has one.
    """
    held, counts = tracks[:, :depth] >= 0, corpus.track_counts
    top = Rows.of(held.sum(axis=1), tracks[:, :depth][held], len(counts))
    known = hidden.keep(hidden.ids < len(counts))
    both = np.flatnonzero((top.lengths > 0) & (known.lengths > 0))

    def mean_log_count(rows: Rows) -> Floats:
        return rows.sums(np.log(np.maximum(counts[rows.ids], 1)))[both] / rows.lengths[both]

    credited = np.count_nonzero(corpus.track_artists[top.ids] >= 0)
    return {
        "coverage": float(np.count_nonzero(top.column_counts()[counts > 0]) / np.count_nonzero(counts)),
        "popularity_bias": float(np.exp(np.mean(mean_log_count(top) - mean_log_count(known)))) if len(both) else None,
        "artist_diversity": float(len(_artists(top, corpus.track_artists).ids) / credited) if credited else None,
    }


def _ideal_gain(sizes: Ints, k: int) -> Floats:
    return np.cumsum(GAINS)[np.minimum(sizes, k) - 1]


def _artists(tracks: Rows, track_artists: Ints) -> Rows:
    tracks = tracks.keep(tracks.ids < len(track_artists))
    artists = track_artists[tracks.ids]
    return tracks._replace(ids=artists, width=int(track_artists.max()) + 2).keep(artists >= 0).distinct()


@compiled
def _hits(tracks: Ints, hidden: Rows) -> Flags:
    hidden_in = np.zeros(hidden.width, np.int32)
    found = np.zeros(tracks.shape, np.bool_)
    for row in range(len(tracks)):
        for track in hidden.ids[hidden.starts[row] : hidden.starts[row + 1]]:
            hidden_in[track] = row + 1
        for rank, track in enumerate(tracks[row]):
            found[row, rank] = track >= 0 and hidden_in[track] == row + 1
    return found

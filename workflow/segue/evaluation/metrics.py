"""The challenge's metrics for each playlist, and what accuracy hides."""

import numpy as np
import polars as pl

from segue.compiled import compiled
from segue.data.corpus import Corpus
from segue.data.ranking import DEPTH
from segue.data.rows import Flags, Floats, Ints, Rows

METRICS = ("r_precision", "r_precision_artist", "ndcg", "clicks")
GAINS = 1 / np.log2(np.arange(DEPTH) + 2)
PAGE = 10
NO_HIT_CLICKS = 51
ARTIST_CREDIT = 0.25


def hits(tracks: Ints, hidden: Rows) -> Flags:
    """Which of each query's ranked tracks are among its hidden ones."""
    return _hits(np.ascontiguousarray(tracks), hidden)


def ideal_gain(hidden: Rows) -> Floats:
    return np.cumsum(GAINS)[np.minimum(hidden.lengths, DEPTH) - 1]


def ndcg(found: Flags, hidden: Rows) -> Floats:
    """A hit at rank r gains 1 / log2(r + 1), over the gain of hits at the first min(|hidden|, 500) ranks."""
    query, rank = np.nonzero(found)
    return np.bincount(query, GAINS[rank], len(found)) / ideal_gain(hidden)


def accuracy(tracks: Ints, hidden: Rows, track_artists: Ints) -> pl.DataFrame:
    """`METRICS` for each query. `hidden` holds sets, none of them empty.

    R-precision is the hits among the first |hidden| tracks, over |hidden|. Its form with artists
    adds 0.25 for each distinct artist that those tracks share with the hidden ones. Clicks count
    the pages of ten before the first hit.
    """
    found, sizes = hits(tracks, hidden), hidden.lengths
    first = np.arange(tracks.shape[1]) < sizes[:, None]
    exact = np.count_nonzero(found & first, axis=1)
    ranked = first & (tracks >= 0)
    top = Rows.of(ranked.sum(axis=1), tracks[ranked], hidden.width)
    shared = _artists(top, track_artists).matrix().multiply(_artists(hidden, track_artists).matrix()).getnnz(axis=1)
    clicks = np.where(found.any(axis=1), found.argmax(axis=1) // PAGE, NO_HIT_CLICKS).astype(np.float64)
    values = [exact / sizes, (exact + ARTIST_CREDIT * shared) / sizes, ndcg(found, hidden), clicks]
    return pl.DataFrame(dict(zip(METRICS, values, strict=True)))


def beyond_accuracy(tracks: Ints, hidden: Rows, corpus: Corpus, depth: int) -> dict[str, float | None]:
    """Of the first `depth` tracks of each list:

    coverage: the share of the corpus's tracks that appear at all.
    popularity_bias: their geometric mean popularity over that of the hidden tracks; 1 is no bias.
    artist_diversity: distinct artists for each track that has one.
    """
    held = tracks[:, :depth] >= 0
    top = Rows.of(held.sum(axis=1), tracks[:, :depth][held], hidden.width)
    fame = np.log(np.maximum(corpus.track_counts, 1))
    bias = np.mean(
        top.sums(fame[top.ids]) / np.maximum(top.lengths, 1) - hidden.sums(fame[hidden.ids]) / hidden.lengths
    )
    credited = np.count_nonzero(corpus.track_artists[top.ids] >= 0)
    return {
        "coverage": float(np.count_nonzero(top.column_counts()) / np.count_nonzero(corpus.track_counts)),
        "popularity_bias": float(np.exp(bias)),
        "artist_diversity": float(len(_artists(top, corpus.track_artists).ids) / credited) if credited else None,
    }


def _artists(tracks: Rows, track_artists: Ints) -> Rows:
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

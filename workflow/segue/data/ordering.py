"""Tables that keep no order often list each playlist's tracks by id."""

import numpy as np
import polars as pl

from segue.data.corpus import Corpus

# Five tracks are in order by chance once in 120 times.
TELLING_LENGTH = 5
SORTED_SHARE = 0.9


def is_sorted_by_id(corpus: Corpus) -> bool:
    """Whether nearly all playlists list their tracks by rising or by falling id, as a number or as text."""
    sequences = corpus.sequences
    (telling,) = np.nonzero(sequences.lengths >= TELLING_LENGTH)
    if not len(telling):
        return False
    # A thousand playlists, evenly spread, show it as well as all.
    some = sequences.take(telling[:: max(1, len(telling) // 1000)])
    follows = some.places[1:] > 0
    for ids in (corpus.track_uris, corpus.track_uris.cast(pl.Int64, strict=False)):
        if not ids.has_nulls():
            steps = np.diff(ids.gather(some.ids).rank("dense").to_numpy().astype(np.int64))
            for against in (steps < 0, steps > 0):
                if np.mean(some.sums(np.append(False, follows & against)) == 0) >= SORTED_SHARE:
                    return True
    return False


def with_fair_order(corpus: Corpus, seed: int) -> Corpus:
    """Shuffled if it is sorted by id, for then a playlist's first tracks would tell which ids are hidden."""
    if not is_sorted_by_id(corpus):
        return corpus
    sequences = corpus.sequences
    order = np.argsort(sequences.owners + np.random.default_rng(seed).random(len(sequences.ids)))
    return corpus.with_sequences(corpus.playlists, sequences._replace(ids=sequences.ids[order]))

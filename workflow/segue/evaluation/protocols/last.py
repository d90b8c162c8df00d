"""The protocol `last`: a test playlist is kept out of training, and its last tracks are hidden."""

import numpy as np
import polars as pl

from segue.data.corpus import Corpus
from segue.data.ordering import with_fair_order
from segue.data.rows import Ints
from segue.data.samples import LOCAL, REPORTED, TUNING
from segue.data.sampling import testable
from segue.evaluation.protocols.split import Sample, Split, headers_of, most_playlists, posed
from segue.evaluation.settings import Samples


def split_last(corpus: Corpus, settings: Samples) -> Split:
    tuning, reported = drawn(corpus, settings, 2)
    local, fair = corpus.without(np.concatenate([tuning, reported])), with_fair_order(corpus, settings.seed)
    samples = {TUNING: tuning, REPORTED: reported}
    return Split({LOCAL: local}, {name: ends_hidden(fair, rows, local, settings) for name, rows in samples.items()})


def drawn(corpus: Corpus, settings: Samples, samples: int) -> list[Ints]:
    """So many disjoint sets of playlists. At least one playlist stays for training."""
    fit = testable(corpus, settings.most_followers) & (corpus.playlist_lengths > 1)
    order = np.random.default_rng(settings.seed).permutation(corpus.size)
    pool = order[fit[order]]
    wanted = min(most_playlists(settings), max(1, int(corpus.size * settings.largest_share)))
    size = min(wanted, len(pool) // (samples + 1))
    return [np.sort(pool[place * size : (place + 1) * size]) for place in range(samples)]


def ends_hidden(corpus: Corpus, playlists: Ints, training: Corpus, settings: Samples) -> Sample:
    whole = corpus.sequences.take(playlists)
    given = whole.lengths - np.minimum(settings.last_tracks, whole.lengths // 2)
    shown = whole.places < given[whole.owners]
    headers = headers_of(corpus, playlists).with_columns(category=pl.lit("last"))
    return posed(headers, whole.keep(shown), whole.keep(~shown), corpus.track_uris, training)

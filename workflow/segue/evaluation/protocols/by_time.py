"""The protocol `time`: methods learn from all before a date, and must find what playlists gained from then on."""

import logging
from datetime import UTC, datetime

import numpy as np
import polars as pl

from segue.data.corpus import Corpus, column
from segue.data.parts import Part, assemble
from segue.data.rows import Flags, Ints, Rows
from segue.data.samples import BEFORE_TUNING, LOCAL, REPORTED, TUNING
from segue.errors import InputError
from segue.evaluation.protocols.split import Sample, Split, headers_of, most_playlists, posed, rows_in
from segue.evaluation.sample_tables import track_table
from segue.evaluation.settings import Samples

log = logging.getLogger(__name__)

# Of the entries, the newest share that is the test if no date is set; and of the rest, the share that tunes.
NEWEST_SHARE = 0.1


def split_by_time(corpus: Corpus, settings: Samples) -> Split:
    """Tuning repeats the protocol within the time before the date, so that it sees nothing of the test either."""
    corpus = _in_order_of_time(corpus)
    dates = _dates(corpus)
    date = int(datetime.fromisoformat(settings.date).timestamp()) if settings.date else _start_of_newest(dates)
    if not dates.min() < date <= dates.max():
        raise InputError(
            f"the protocol time needs entries both before {spelt(date)} and from then on, but they were added "
            f"from {spelt(dates.min())} to {spelt(dates.max())}; set samples.date between these"
        )
    local = _renumbered(_before(corpus, date))
    # Where all that is older has one date, nothing is left to tune on.
    earlier_dates = _dates(local)
    tuning_date = _start_of_newest(earlier_dates) if earlier_dates.min() < earlier_dates.max() else date
    earlier = _before(local, tuning_date)
    samples = {
        TUNING: _gains(local, tuning_date, earlier, settings),
        REPORTED: _gains(corpus, date, local, settings),
    }
    return Split({BEFORE_TUNING: earlier, LOCAL: local}, samples)


def spelt(seconds: int | np.integer) -> str:
    return f"{datetime.fromtimestamp(int(seconds), UTC):%Y-%m-%d %H:%M:%S}".removesuffix(" 00:00:00")


def _dates(corpus: Corpus) -> Ints:
    return column(corpus.entries, "added_at").to_numpy()


def _start_of_newest(dates: Ints) -> int:
    """A date that leaves some entries before it, if any can."""
    start = np.quantile(dates, 1 - NEWEST_SHARE, method="higher")
    return int(max(start, dates[dates > dates.min()].min(initial=dates.max())))


def _in_order_of_time(corpus: Corpus) -> Corpus:
    """Each playlist in the order in which it grew, since its tracks may have been moved after the date."""
    if (added_at := corpus.added_at) is None:
        raise InputError(
            "the protocol time needs the date on which each track was added, and these playlists have none; "
            "name that column with columns.added_at, or use the protocol last"
        )
    if undated := added_at.null_count():
        log.warning("%s entries have no date, so the protocol time neither trains nor tests on them", f"{undated:,}")
    sequences = corpus.sequences
    entries = pl.DataFrame({"playlist": sequences.owners, "track": sequences.ids, "added_at": added_at})
    entries = entries.drop_nulls().sort("playlist", "added_at", maintain_order=True)
    lengths = np.bincount(entries["playlist"].to_numpy(), minlength=corpus.size)
    ordered = Rows.of(lengths, entries["track"].to_numpy(), sequences.width)
    return corpus.with_sequences(corpus.playlists, ordered, entries["added_at"])


def _before(corpus: Corpus, date: int) -> Corpus:
    """The playlists as they stood. A table tells followers and last edits as of its export, which is later."""
    dates = _dates(corpus)
    older = corpus.sequences.keep(dates < date)
    begun, dates = older.lengths > 0, dates[dates < date]
    playlists = corpus.playlists.collect().filter(begun)
    playlists = playlists.with_columns(followers=pl.lit(None, pl.Int64), modified_at=dates[older.starts[1:][begun] - 1])
    return corpus.with_sequences(playlists.lazy(), older.take(np.flatnonzero(begun)), pl.Series(dates))


def _renumbered(corpus: Corpus) -> Corpus:
    """Without the tracks, artists and albums that no playlist holds. Even their number would tell of the future."""
    held: Flags = corpus.track_counts > 0
    sequences = Rows.of(corpus.playlist_lengths, (np.cumsum(held) - 1)[corpus.sequences.ids], int(held.sum()))
    playlists = corpus.playlists.drop("playlist", "length").with_columns(file=None, synthetic=corpus.origin.synthetic)
    tracks = track_table(corpus).filter(held)
    return assemble([Part(playlists.collect(), tracks, sequences, corpus.added_at, corpus.id_types)])


def _gains(corpus: Corpus, date: int, training: Corpus, settings: Samples) -> Sample:
    """The playlists that had begun by the date and grew after it."""
    older = _dates(corpus) < date
    seeds, later = corpus.sequences.keep(older), corpus.sequences.keep(~older)
    (grown,) = np.nonzero((seeds.lengths > 0) & (later.lengths > 0))
    rows = np.sort(np.random.default_rng(settings.seed).permutation(grown)[: most_playlists(settings)])
    headers = headers_of(corpus, rows).with_columns(category=pl.lit("time"), date=pl.lit(spelt(date)))
    return posed(headers, seeds.take(rows), later.take(rows), corpus.track_uris, training, rows_in(training, headers))

"""The playlists that embeddings learn from and search: filtered as in the paper, then split in three."""

import logging
from dataclasses import dataclass

import numpy as np
import polars as pl

from segue.data.corpus import Corpus
from segue.data.rows import Flags, Ints, Rows
from segue.errors import InputError

log = logging.getLogger(__name__)

# With fewer playlists than this left, the corpus is too small or too sparse for the paper's limits.
ENOUGH = 50
LOOSEST = {"least_playlists": 1, "shortest": 2}


@dataclass(frozen=True)
class Filtered:
    """Row `i` of `sequences` is what is left of the corpus's playlist `playlists[i]`, on the corpus's track ids.

    `training`, `validation` and `test` share the rows out, each in a random order.
    """

    playlists: Ints
    sequences: Rows
    training: Ints
    validation: Ints
    test: Ints
    counts: pl.DataFrame
    notes: list[str]


def filtered(corpus: Corpus, limits: dict[str, int], held_out: dict[str, float], seed: int) -> Filtered:
    playlists, sequences, counts = clean(corpus, **limits)
    notes = []
    if len(playlists) < ENOUGH:
        notes = [f"the filter leaves only {len(playlists)} playlists, so rare tracks and short playlists are kept"]
        log.warning(notes[0])
        playlists, sequences, counts = clean(corpus, **limits | LOOSEST)
    if len(playlists) < 3:
        raise InputError(
            f"discovery needs 3 different playlists of 2 to {limits['longest']} tracks, "
            f"and the corpus has {len(playlists)}"
        )
    sizes = [max(1, min(int(held_out[part] * len(playlists)), held_out["most"])) for part in ("test", "validation")]
    order = np.random.default_rng(seed).permutation(len(playlists))
    test, validation, training = np.split(order, np.cumsum(sizes, dtype=np.int64))
    return Filtered(playlists, sequences, training, validation, test, counts, notes)


def clean(corpus: Corpus, least_playlists: int, shortest: int, longest: int) -> tuple[Ints, Rows, pl.DataFrame]:
    """The playlists that stay, their tracks, and what each step removed and left."""
    playlists, sequences = np.arange(corpus.size, dtype=np.int32), corpus.sequences
    steps = [_sizes("corpus", sequences)]

    sequences = sequences.keep((corpus.track_counts >= least_playlists)[sequences.ids])
    steps.append(_sizes("rare tracks", sequences))

    sequences = without_repeats(sequences)
    steps.append(_sizes("repeated tracks", sequences))

    original = firsts(corpus.with_sequences(corpus.playlists, sequences).signatures)
    lengths, kept = sequences.lengths, np.ones(corpus.size, np.bool_)
    for step, wanted in (
        ("short playlists", lengths >= shortest),
        ("long playlists", lengths <= longest),
        ("duplicate playlists", original),
    ):
        sequences = sequences.take(np.flatnonzero(wanted[kept]))
        kept &= wanted
        steps.append(_sizes(step, sequences))
    removed = (-pl.exclude("step").diff().fill_null(0)).name.suffix("_removed")
    return playlists[kept], sequences, pl.DataFrame(steps).with_columns(removed)


def without_repeats(sequences: Rows) -> Rows:
    """Each track at its first place in its playlist."""
    return sequences.keep(firsts(sequences.pairs))


def firsts(values: Ints) -> Flags:
    """Where each value first stands."""
    first = np.zeros(len(values), np.bool_)
    first[np.unique(values, return_index=True)[1]] = True
    return first


def _sizes(step: str, sequences: Rows) -> dict[str, str | int]:
    tracks = int(np.count_nonzero(sequences.column_counts()))
    return {"step": step, "playlists": sequences.height, "tracks": tracks, "entries": len(sequences.ids)}

"""What every embedding is made from, and what it offers."""

from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import Protocol, runtime_checkable

import numpy as np

from segue.data import store
from segue.data.rows import Floats, Ints, Rows
from segue.data.vectors import unit


@runtime_checkable
class Embedding(Protocol):
    """A dataclass of arrays, made by the static method `fit(material, **settings)`."""

    def embed(self, playlists: Rows) -> Floats:
        """A unit vector for each playlist of corpus track ids, or zeros where it knows no track."""


@dataclass(frozen=True)
class TrackVectors:
    """Track `t` has row `rows[t]` of `vectors` and of `counts` (its training entries), or -1."""

    rows: Ints
    vectors: Floats
    counts: Ints


@dataclass(frozen=True)
class Material:
    """All that a fit may see; no test playlist is among it.

    `judge` scores an embedding on the validation playlists, higher being better.
    """

    training: Rows
    validation: Rows
    tracks: TrackVectors
    track_artists: Ints
    judge: Callable[[Embedding], float]
    checkpoint: Path
    seed: int


def load_embedding(folder: Path, like: store.Origin) -> Embedding:
    return store.load(folder, Embedding, like)


def numbered(counts: Ints) -> Ints:
    """Rows 0, 1, ... for the ids that occur, and -1 for the others."""
    return np.where(counts > 0, np.cumsum(counts > 0) - 1, -1).astype(np.int32)


def translated(playlists: Rows, rows: Ints, width: int) -> Rows:
    """The playlists with `rows[t]` for each track `t`, less the tracks whose row is -1."""
    ids = rows[playlists.ids]
    return playlists._replace(ids=ids, width=width).keep(ids >= 0)


def standardised(tracks: TrackVectors) -> Floats:
    """The track vectors as a network likes them: centred, with a mean square of 1, in half precision."""
    vectors = unit(tracks.vectors.astype(np.float32))
    vectors -= vectors.mean(axis=0)
    return (unit(vectors) * vectors.shape[1] ** 0.5).astype(np.float16)

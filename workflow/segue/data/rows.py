"""Rows of ids: the one sparse type, light enough to be memory-mapped and handed to numba."""

from itertools import cycle
from typing import Any, NamedTuple

import numpy as np
import numpy.typing as npt
from scipy.sparse import csr_matrix

from segue.errors import InputError

Ints = npt.NDArray[np.integer]
Floats = npt.NDArray[np.floating]
Flags = npt.NDArray[np.bool_]


def plain(values: npt.ArrayLike, dtype: npt.DTypeLike) -> npt.NDArray[Any]:
    """Contiguous and writable, since numba compiles anew for every other kind of array."""
    return np.require(values, dtype, ["C", "W", "E"])


class Rows(NamedTuple):
    """Row `i` holds `ids[starts[i]:starts[i + 1]]`, in order, repeats allowed.

    `weights` lies beside `ids`, or is empty where every weight is 1. Ids are below `width`.
    """

    starts: Ints
    ids: Ints
    weights: Floats
    width: int

    @staticmethod
    def of(lengths: npt.ArrayLike, ids: npt.ArrayLike, width: int, weights: npt.ArrayLike = ()) -> Rows:
        starts = np.concatenate([[0], np.cumsum(lengths, dtype=np.int64)])
        return Rows(starts, plain(ids, np.int32), plain(weights, np.float32), int(width))

    @staticmethod
    def of_pairs(rows: Ints, ids: Ints, height: int, width: int) -> Rows:
        """Each row's ids in the order in which the pairs name them."""
        return Rows.of(np.bincount(rows, minlength=height), ids[np.argsort(rows, kind="stable")], width)

    @staticmethod
    def of_matrix(matrix: csr_matrix, weighted: bool = True) -> Rows:
        return Rows.of(np.diff(matrix.indptr), matrix.indices, matrix.shape[1], matrix.data if weighted else ())

    @staticmethod
    def joined(parts: list[Rows]) -> Rows:
        """Row by row, the ids and weights of all parts, one part after another."""
        lengths = np.sum([part.lengths for part in parts], axis=0)
        spans = [slice(*part.starts[row : row + 2]) for row in range(len(lengths)) for part in parts]
        ids, weights = (
            np.concatenate([np.empty(0, kind), *(getattr(part, name)[span] for part, span in zip(cycle(parts), spans))])
            for name, kind in (("ids", np.int32), ("weights", np.float32))
        )
        return Rows.of(lengths, ids, parts[0].width, weights)

    @property
    def height(self) -> int:
        return len(self.starts) - 1

    @property
    def lengths(self) -> Ints:
        return np.diff(self.starts)

    @property
    def owners(self) -> Ints:
        """The row of each id."""
        return np.repeat(np.arange(self.height, dtype=np.int32), self.lengths)

    @property
    def places(self) -> Ints:
        """The place of each id within its row."""
        return np.arange(len(self.ids), dtype=np.int32) - self.starts[:-1].astype(np.int32).repeat(self.lengths)

    @property
    def pairs(self) -> Ints:
        """Beside the ids, one number for each pair of a row and an id."""
        return self.owners.astype(np.int64) * self.width + self.ids

    def check(self, name: str, wholly: bool = True) -> None:
        """Refuse rows that would lead compiled code outside an array. To do so `wholly` takes a pass over them."""
        if self.starts[0] < 0 or self.starts[-1] > len(self.ids) or len(self.weights) not in (0, len(self.ids)):
            raise InputError(f"the starts, ids and weights of {name} do not fit each other")
        if not wholly:
            return
        if (self.lengths < 0).any():
            raise InputError(f"the starts of {name} must not fall")
        if len(self.ids) and not 0 <= self.ids.min() <= self.ids.max() < self.width:
            raise InputError(
                f"{name} hold ids from {self.ids.min()} to {self.ids.max()}, outside 0 to {self.width - 1}"
            )

    def row(self, index: int) -> Ints:
        return self.ids[self.starts[index] : self.starts[index + 1]]

    def weighted(self, weights: npt.ArrayLike) -> Rows:
        return self._replace(weights=plain(weights, np.float32))

    def sums(self, values: npt.ArrayLike) -> Floats:
        """Add up, for each row, values that lie beside `ids`."""
        return np.bincount(self.owners, np.asarray(values), self.height).astype(np.float64, copy=False)

    def shares(self) -> Floats:
        """Each weight's share of its row's."""
        return self.weights / (self.sums(self.weights) + 1e-30)[self.owners]

    def column_counts(self) -> Ints:
        return np.bincount(self.ids, minlength=self.width).astype(np.int32)

    def offsets(self, rows: Ints) -> Ints:
        """Where the ids of `rows` lie in `ids`."""
        lengths = self.starts[rows + 1] - self.starts[rows]
        return np.repeat(self.starts[rows] - np.cumsum(lengths) + lengths, lengths) + np.arange(lengths.sum())

    def take(self, rows: Ints) -> Rows:
        return self._select(self.starts[rows + 1] - self.starts[rows], self.offsets(rows))

    def keep(self, wanted: Flags) -> Rows:
        """The same rows with only the ids that `wanted`, which lies beside them, marks."""
        return self._select(np.bincount(self.owners[wanted], minlength=self.height), wanted)

    def first(self, count: int) -> Rows:
        """Each row cut to its first ids."""
        return self._select(np.minimum(self.lengths, count), self.places < count)

    def distinct(self) -> Rows:
        """Each row as a sorted set, without weights."""
        return self.summed().weighted(())

    def summed(self) -> Rows:
        """Each row sorted, with the weights of a repeated id added up."""
        matrix = self.matrix().copy()
        matrix.sum_duplicates()
        return Rows.of_matrix(matrix)

    def repeats(self) -> Floats:
        """How often each id stands in its row."""
        return np.asarray(self.weighted(()).summed().matrix()[self.owners, self.ids]).ravel()

    def transposed(self) -> Rows:
        return Rows.of_matrix(self.matrix().T.tocsr(), weighted=len(self.weights) > 0)

    def matrix(self) -> csr_matrix:
        weights = self.weights if len(self.weights) else np.ones(len(self.ids), np.float32)
        return csr_matrix((weights, self.ids, self.starts), shape=(self.height, self.width))

    def _select(self, lengths: Ints, index: Ints | Flags) -> Rows:
        return Rows.of(lengths, self.ids[index], self.width, self.weights[index] if len(self.weights) else ())

"""An Annoy index of the filtered playlists, which knows how hard it must search."""

import logging
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np
from annoy import AnnoyIndex

from segue.data import store
from segue.data.mending import unusable
from segue.data.rows import Floats, Ints, Rows
from segue.data.vectors import nearest
from segue.errors import InputError

log = logging.getLogger(__name__)

FOREST = "forest.ann"
CHECKED_NEIGHBOURS = 10
CHECKED_QUERIES = 400
# Playlists whose similarities differ by less than float32's noise are equally good answers.
TIE = 1e-6
MISCOMPILED = (
    "Annoy finds a single neighbour, however many are asked for. It does so when Clang has compiled it with "
    "-ffast-math, as pip does on a Mac. Build it again without, and then run the same command: "
    "ANNOY_COMPILER_ARGS=-O3,-std=c++14,-DANNOYLIB_MULTITHREADED_BUILD "
    "pip install --force-reinstall --no-cache-dir --no-binary annoy annoy"
)


@dataclass(frozen=True)
class Description:
    """Annoy's file says nothing of itself. Item `i` is the corpus's playlist `playlists[i]`.

    `tracks` counts the corpus's tracks.
    `probe` holds the tracks of item `probe_item`, by which the index recognises its embedding.
    `recall` is the recall@10 that `search_k` gave against exact search.
    """

    metric: str
    dimensions: int
    trees: int
    tracks: int
    playlists: Ints
    probe: Ints
    probe_item: int
    search_k: int = 0
    recall: float = 0.0


@dataclass(frozen=True)
class Index:
    description: Description
    forest: AnnoyIndex

    @staticmethod
    def build(vectors: Floats, description: Description, folder: Path, threads: int, seed: int) -> Index:
        folder.mkdir(parents=True, exist_ok=True)
        forest = AnnoyIndex(description.dimensions, description.metric)  # type: ignore[arg-type]
        forest.set_seed(seed + 1)
        for item, vector in enumerate(vectors):
            forest.add_item(item, vector.tolist())
        forest.build(description.trees, threads)
        forest.save(str(folder / FOREST))
        return Index(description, forest)

    @staticmethod
    def load(folder: Path) -> Index:
        description = store.load(folder, Description)
        forest = AnnoyIndex(description.dimensions, description.metric)  # type: ignore[arg-type]
        with store.reading(folder / FOREST) as file:
            forest.load(str(file))
        # Annoy counts trees twice where each is a single leaf, as with fewer playlists than dimensions.
        if forest.get_n_items() != len(description.playlists) or forest.get_n_trees() < description.trees:
            raise unusable(folder / FOREST, "does not fit its manifest")
        return Index(description, forest)

    def nearest(self, vector: Floats, n: int) -> tuple[Ints, Floats]:
        """The n nearest items and their cosines, best first."""
        n = min(n, len(self.description.playlists))
        # Each tree may name the same item, so only this many candidates are sure to hold n different ones.
        search_k = max(self.description.search_k, n * self.description.trees)
        items, distances = self.forest.get_nns_by_vector(vector.tolist(), n, search_k, include_distances=True)
        if len(items) <= 1 < n:
            raise InputError(MISCOMPILED)
        return np.array(items, np.int64), 1 - np.square(distances) / 2

    def calibrated(self, vectors: Floats, recall: float, seed: int) -> Index:
        """The index with the least search, in steps of a half, that reaches `recall` against exact search."""
        known = np.flatnonzero(vectors.any(axis=1))
        queries = np.random.default_rng(seed).permutation(known)[:CHECKED_QUERIES]
        exact = nearest(queries, vectors, CHECKED_NEIGHBOURS)
        floors = (vectors[queries] * vectors[exact[:, -1]]).sum(axis=1) - TIE
        search_k = 100 * self.description.trees
        while True:
            trial = Index(replace(self.description, search_k=search_k), self.forest)
            hits = 0
            for query, floor in zip(queries, floors, strict=True):
                found = trial.nearest(vectors[query], exact.shape[1] + 1)[0]
                hits += int((vectors[found[found != query][: exact.shape[1]]] @ vectors[query] >= floor).sum())
            log.info("search_k %d: recall %.4f", search_k, hits / exact.size)
            if hits >= recall * exact.size:
                return Index(replace(trial.description, recall=hits / exact.size), self.forest)
            if search_k >= len(vectors) * self.description.trees:
                raise InputError(
                    f"the index reaches a recall of only {hits / exact.size:.3f}: lower discover.index.recall"
                )
            search_k += search_k // 2


def build_index(
    vectors: Floats, playlists: Ints, sequences: Rows, folder: Path, threads: int, seed: int, trees: int, recall: float
) -> Description:
    """Write the forest into `folder`, check it, and return what must be saved beside it."""
    item = int(vectors.any(axis=1).argmax())
    description = Description("angular", vectors.shape[1], trees, sequences.width, playlists, sequences.row(item), item)
    return Index.build(vectors, description, folder, threads, seed).calibrated(vectors, recall, seed).description

"""The similar-playlist query, on a results folder or a copy of one."""

from dataclasses import dataclass
from pathlib import Path

import numpy as np

from segue.data import served, store
from segue.data.filtering import without_repeats
from segue.data.layout import MANIFEST, Layout
from segue.data.mending import unusable
from segue.data.rows import Floats, Ints, Rows
from segue.embeddings.choice import Choice
from segue.embeddings.embedding import Embedding, load_embedding
from segue.embeddings.index import Index
from segue.errors import InputError


@dataclass(frozen=True)
class Similar:
    """Nothing here changes after loading, so threads may share it."""

    name: str
    embedding: Embedding
    index: Index

    def nearest(self, tracks: Ints, n: int) -> tuple[Ints, Floats]:
        """The corpus ids of the n playlists nearest to these tracks, and their cosines, best first.

        Tracks are corpus ids in the playlist's order. Repeats, and -1 for an unknown track, are passed over.
        """
        if n < 1:
            raise InputError(f"the number of playlists must be at least 1, not {n}")
        vector = self.vector(tracks)
        if not vector.any():
            raise InputError(
                f"the {self.name} embedding knows none of these tracks: they are not in the corpus, or are too rare"
            )
        items, similarities = self.index.nearest(vector, n)
        return self.index.description.playlists[items], similarities

    def vector(self, tracks: Ints) -> Floats:
        ids, width = np.asarray(tracks, np.int64), self.index.description.tracks
        ids = ids[(ids >= 0) & (ids < width)]
        return self.embedding.embed(without_repeats(Rows.of([len(ids)], ids, width)))[0]


def available(results: Path | str) -> list[str]:
    """The embeddings that have an index."""
    return sorted(path.parent.name for path in Layout(Path(results)).index("*").parent.glob(f"*/{MANIFEST}"))


def load(results: Path | str, embedding: str | None = None) -> Similar:
    """The named embedding and its index, or else the one chosen on the validation playlists."""
    version = served.open_version(Path(results), served.DISCOVERY)
    layout, results = version.layout, version.layout.builder.root
    names = available(layout.root)
    if not names or (embedding is None and not layout.choice.exists()):
        raise InputError(f"{results} has no finished playlist index: build the target discover first")
    origin = store.origin_of(layout.corpus())
    if embedding is None:
        store.check_fitted_to(layout.choice, origin)
    name = embedding or store.load(layout.choice, Choice).embedding
    if name not in names:
        raise InputError(f"{results} has no index for the embedding {name}; it has {', '.join(names)}")
    for folder in (layout.embedding(name), layout.index(name)):
        store.check_fitted_to(folder, origin)
    similar = Similar(name, load_embedding(layout.embedding(name), origin), Index.load(layout.index(name)))
    about = similar.index.description
    vector, expected = similar.vector(about.probe), similar.index.forest.get_item_vector(about.probe_item)
    if len(vector) != len(expected) or not np.allclose(vector, expected, atol=1e-4):
        raise unusable(layout.index(name), "was built from other data or settings than its embedding")
    return similar

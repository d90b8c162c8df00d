"""What a reader can look at: a map of the playlists, some playlists with their neighbours, the indexes."""

from pathlib import Path

import numpy as np
import polars as pl
from sklearn.manifold import TSNE

from segue.data import store
from segue.data.corpus import Corpus
from segue.data.filtering import Filtered
from segue.data.rows import Ints
from segue.data.summaries import commonest_artists
from segue.embeddings.embedding import Embedding
from segue.embeddings.genre_parents import PARENTS
from segue.embeddings.index import Description
from segue.embeddings.similar import Similar

PERPLEXITY = 30
NEIGHBOURS = 5


def described(corpus: Corpus, data: Filtered, labels: Ints, rows: Ints) -> pl.DataFrame:
    """The playlist, pid, title and genre of these filtered playlists, and their whole length and commonest artists."""
    playlists = corpus.sequences.take(data.playlists[rows])
    artists = commonest_artists(playlists, corpus.describe_tracks(playlists.ids)["artist"], repeated=True)
    table = corpus.playlists.select("playlist", "pid", "title").collect()[data.playlists[rows]]
    genres = pl.Series([*PARENTS, None]).gather(labels[rows])
    return table.with_columns(length=playlists.lengths, genre=genres, artists=artists)


def playlist_map(
    corpus: Corpus, data: Filtered, labels: Ints, embedding: Embedding, points: int, seed: int
) -> pl.DataFrame:
    """t-SNE coordinates of a random sample of the playlists, those with a genre first."""
    order = np.random.default_rng(seed).permutation(len(labels))
    rows = order[np.argsort(labels[order] < 0, kind="stable")][:points]
    layout = TSNE(perplexity=min(PERPLEXITY, len(rows) / 3), max_iter=500, init="random", random_state=seed)
    x, y = layout.fit_transform(embedding.embed(data.sequences.take(rows))).T
    return described(corpus, data, labels, rows).with_columns(x=x, y=y)


def example_neighbours(corpus: Corpus, data: Filtered, labels: Ints, similar: Similar, examples: int) -> pl.DataFrame:
    """The first test playlists (rank 0), which are a random few, each with what the index finds for it."""
    found = []
    for example, row in enumerate(data.test[:examples]):
        vector = similar.vector(data.sequences.row(row))
        items, cosines = similar.index.nearest(vector, NEIGHBOURS + 1)
        others = [pair for pair in zip(items, cosines, strict=True) if pair[0] != row and vector.any()][:NEIGHBOURS]
        found += [(example, rank, int(item), float(cosine)) for rank, (item, cosine) in enumerate([(row, 1), *others])]
    table = pl.DataFrame(found, ["example", "rank", "row", "similarity"], orient="row")
    return table.drop("row").hstack(described(corpus, data, labels, table["row"].to_numpy()))


def index_checks(folders: list[Path]) -> pl.DataFrame:
    facts = ("metric", "dimensions", "trees", "search_k", "recall")
    indexes = {folder.name: store.load(folder, Description) for folder in folders}
    return pl.DataFrame(
        {"embedding": name, "playlists": len(index.playlists), **{fact: getattr(index, fact) for fact in facts}}
        for name, index in indexes.items()
    )

"""The tasks that judge an embedding. Each gives one value for each test playlist that it applies to."""

import warnings
from collections.abc import Callable
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
import polars as pl
from sklearn.exceptions import ConvergenceWarning
from sklearn.feature_extraction.text import ENGLISH_STOP_WORDS
from sklearn.linear_model import LogisticRegression
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

from segue import text
from segue.data.filtering import Filtered
from segue.data.rows import Floats, Ints, Rows
from segue.data.vectors import nearest
from segue.evaluation.halves import REACH, Embed, halves, harmonic_numbers, next_ten, reciprocal_ranks

SHORTEST, BIN_WIDTH, BINS = 30, 20, 10
TITLE_NEIGHBOURS = 10
SHUFFLE_LESSONS = 2000
EMPTY_WORDS = sorted(ENGLISH_STOP_WORDS | {"playlist", "music", "songs", "mix"})


class Task(NamedTuple):
    """`score` takes the embedding and its vectors of the pool."""

    score: Callable[[Embed, Floats], Floats]
    chance: float


@dataclass(frozen=True)
class Exam:
    """Neighbours are sought exactly, in `pool`, whose first rows are the test playlists."""

    pool: Rows
    tasks: dict[str, Task]
    skipped: dict[str, str]

    @staticmethod
    def of(data: Filtered, titles: pl.Series, genres: Ints, pool: int, neighbours: int, seed: int) -> Exam:
        """`titles` and `genres` (-1 for none) lie beside the filtered playlists."""
        rows = np.concatenate([data.test, data.training, data.validation])[: max(pool, len(data.test))]
        playlists, test = data.sequences.take(rows), data.sequences.take(data.test)
        lessons = data.sequences.take(data.training[:SHUFFLE_LESSONS])
        tasks = {
            "genre": sharing(one_each(genres[rows]), test.height, neighbours),
            "length": sharing(one_each(length_bins(playlists.lengths)), test.height, neighbours),
            "other_half": matching(*halves(test)),
            "next_ten": matching(*next_ten(test)),
            "title": sharing(title_words(titles.gather(rows)), test.height, TITLE_NEIGHBOURS),
            "shuffle": telling_shuffled(lessons, test, seed),
        }
        reasons = {
            "genre": f"too few playlists have a genre to seek {neighbours} neighbours among them",
            "length": f"too few playlists have {SHORTEST} to {SHORTEST + BINS * BIN_WIDTH - 1} tracks",
            "next_ten": f"no test playlist has {2 * REACH} tracks",
            "title": "too few playlists have a title",
        }
        skipped = {name: reasons[name] for name, task in tasks.items() if task is None}
        return Exam(playlists, {name: task for name, task in tasks.items() if task}, skipped)

    def scores(self, embed: Embed) -> dict[str, Floats]:
        vectors = embed(self.pool)
        return {name: task.score(embed, vectors) for name, task in self.tasks.items()}


def sharing(marks: Rows, tests: int, neighbours: int) -> Task | None:
    """Precision: the share of a test playlist's neighbours, among marked playlists, that have one of its marks."""
    marked = np.flatnonzero(marks.lengths)
    queries = np.flatnonzero(marked < tests)
    # With no more playlists than neighbours, every embedding finds the same ones.
    if not len(queries) or len(marked) <= neighbours + 1:
        return None
    matrix = marks.take(marked).matrix()
    shares = (matrix[queries].astype(np.bool_) @ matrix.T.astype(np.bool_)).toarray()

    def precision(_: Embed, vectors: Floats) -> Floats:
        return np.take_along_axis(shares, nearest(queries, vectors[marked], neighbours), 1).mean(axis=1)

    return Task(precision, float((shares.sum(axis=1) - 1).mean() / (len(marked) - 1)))


def matching(firsts: Rows, seconds: Rows) -> Task | None:
    if not firsts.height:
        return None
    chance = harmonic_numbers(firsts.height)[-1] / firsts.height
    return Task(lambda embed, _: reciprocal_ranks(embed, firsts, seconds), float(chance))


def telling_shuffled(lessons: Rows, test: Rows, seed: int) -> Task:
    """The accuracy of a linear classifier that is shown the embedding of a playlist or of its shuffled copy."""
    rng = np.random.default_rng(seed)
    lesson_pairs, test_pairs = ((part, shuffled(part, rng)) for part in (lessons, test))

    def accuracy(embed: Embed, _: Floats) -> Floats:
        classifier = make_pipeline(StandardScaler(), LogisticRegression(max_iter=200))
        with warnings.catch_warnings(action="ignore", category=ConvergenceWarning):
            classifier.fit(np.concatenate(list(map(embed, lesson_pairs))), np.repeat([0, 1], lessons.height))
        return np.mean([classifier.predict(embed(part)) == truth for truth, part in enumerate(test_pairs)], axis=0)

    return Task(accuracy, 0.5)


def shuffled(playlists: Rows, rng: np.random.Generator) -> Rows:
    return playlists._replace(ids=playlists.ids[np.lexsort([rng.random(len(playlists.ids)), playlists.owners])])


def length_bins(lengths: Ints) -> Ints:
    bins = (lengths - SHORTEST) // BIN_WIDTH
    return np.where((bins >= 0) & (bins < BINS), bins, -1)


def one_each(labels: Ints) -> Rows:
    return Rows.of(labels >= 0, labels[labels >= 0], labels.max(initial=0) + 1)


def title_words(titles: pl.Series) -> Rows:
    words = text.words(titles.cast(pl.String)).to_frame("word").with_row_index().explode("word")
    words = words.filter(pl.col("word").str.contains(r"\w"), ~pl.col("word").is_in(EMPTY_WORDS))
    ids = words["word"].rank("dense").to_numpy()
    return Rows.of_pairs(words["index"].to_numpy(), ids, len(titles), ids.max(initial=0) + 1)

"""What a protocol yields."""

from dataclasses import replace
from typing import NamedTuple

import numpy as np
import polars as pl

from segue.data.corpus import Corpus, numbers
from segue.data.masking import CATEGORIES, Answers
from segue.data.queries import Queries
from segue.data.rows import Ints, Rows
from segue.evaluation.settings import Samples


class Sample(NamedTuple):
    queries: Queries
    answers: Answers


class Split(NamedTuple):
    """The training corpora and the samples, by their names in segue/data/samples.py."""

    corpora: dict[str, Corpus]
    samples: dict[str, Sample]


def most_playlists(settings: Samples) -> int:
    """As many as a sample of the challenge has."""
    return settings.per_category * len(CATEGORIES)


def headers_of(corpus: Corpus, playlists: Ints) -> pl.DataFrame:
    """What `posed` needs to know of these playlists of the corpus."""
    known = corpus.playlists.select("title", playlist_id="pid").collect()[playlists]
    return known.with_columns(pid=pl.Series(playlists, dtype=pl.Int64))


def posed(
    headers: pl.DataFrame,
    seeds: Rows,
    later: Rows,
    uris: pl.Series,
    training: Corpus,
    own_playlists: Ints | None = None,
) -> Sample:
    """Queries that show `seeds` and hide the further tracks of `later`. Both hold places in `uris`.

    `headers` has each playlist's pid, playlist_id, title and category; its other columns join the answers' masks.
    `own_playlists` has its row in `training`, or -1. A playlist with nothing to hide is left out. No query declares
    its length, which would tell how much is hidden.
    """
    width, ids = len(training.track_counts), training.track_ids(uris)
    ids[training.track_counts[ids] == 0] = -1
    shown = Rows.of(seeds.lengths, ids[seeds.ids], width)
    queries = Queries.of(headers.with_columns(length=None), shown, shown.places, training)
    queries = replace(queries, own_playlists=own_playlists)

    hidden = Rows.of_matrix(later.distinct().matrix() > seeds.distinct().matrix(), weighted=False)
    unknown = ids[hidden.ids] < 0
    # Such a track takes an id that no list can hold, so it counts as a miss.
    numbered = np.where(unknown, width + hidden.places, ids[hidden.ids])
    hidden = Rows.of(hidden.lengths, numbered, width + hidden.lengths.max(initial=0))
    masks = headers.drop("pid", "title").with_columns(unknown=hidden.sums(unknown).astype(np.int64))
    (answerable,) = np.nonzero(hidden.lengths)
    return Sample(queries.take(answerable), Answers(hidden.take(answerable), masks[answerable]))


def rows_in(corpus: Corpus, headers: pl.DataFrame) -> Ints:
    """The corpus's playlist with each of these ids, or -1."""
    found = headers.lazy().select(pid="playlist_id").join(corpus.playlists, "pid", "left", maintain_order="left")
    return numbers(found, "playlist", missing=-1)

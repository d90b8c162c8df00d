"""Under each protocol, what is hidden is changed in the user's table, and no model or ranking may change."""

from datetime import UTC, datetime, timedelta

import numpy as np
import polars as pl
import pytest

from segue.data.corpus import TABLES
from segue.evaluating import rankings
from segue.evaluation.protocols.own import read_own
from segue.evaluation.protocols.splitting import draw, split
from segue.evaluation.settings import Samples
from segue.methods import available, configured
from segue.sources.reading import read_corpus
from segue.sources.tables.settings import DEFAULTS
from tests.library.tables import table_of
from tests.support import random_playlists, same_ranking, with_other_hidden_tracks

TABLE = table_of(*random_playlists(5, 240, 620, 30)).with_columns(position=pl.int_range(pl.len()).over("playlist_id"))
CATALOGUE = TABLE.select(pl.col("track_id") + 1, "artist_name").unique("track_id", maintain_order=True).head(60)
DATE = datetime(2020, 3, 1, tzinfo=UTC)
NETWORK = {"dimensions": 8, "epochs": 1}
RANKER = {"neighbours": 30, "candidates": 500, "queries": 100, "units": 4, "epochs": 1, "fewest_playlists": 20}
SETTINGS = {
    "main": RANKER | {"neural": NETWORK},
    "tuned": {"parts": ["idf_knn", "item_cf", "bpr_mf", "string_match"], "evaluations": 10},
}
METHODS = available(configured(SETTINGS), {"titles"})[0]


def assert_nothing_leaks(protocol, first, second):
    """All that a method is given is the same; and the ranker and tuning, which learn most, answer alike."""
    for name, corpus in first.corpora.items():
        for table in TABLES:
            assert getattr(corpus, table).collect().equals(getattr(second.corpora[name], table).collect()), table
    (queries, answers), (other_queries, other_answers) = first.samples["large2"], second.samples["large2"]
    assert not np.array_equal(answers.hidden.ids, other_answers.hidden.ids)
    shared = answers.masks.with_row_index().join(other_answers.masks.with_row_index(), "playlist_id")
    assert len(shared) > 10
    rows, other_rows = (shared[index].to_numpy().astype(int) for index in ("index", "index_right"))
    assert queries.playlists[rows].drop("pid").equals(other_queries.playlists[other_rows].drop("pid"))
    before, after = (rankings(["main", "tuned"], METHODS, each, protocol, "ndcg") for each in (first, second))
    assert all(same_ranking(before[name].take(rows), after[name].take(other_rows)) for name in before)


@pytest.mark.parametrize("protocol", ["challenge", "last"])
def test_hidden_tracks(protocol):
    corpus, settings = read_corpus(TABLE, CATALOGUE), Samples(protocol=protocol, largest_share=0.25)
    assert corpus.new_tracks.any()
    # The challenge draws playlists by how many known tracks they have, so the same ones are drawn again.
    members = draw(corpus, settings)[0]
    first = split(corpus, settings, members)
    assert_nothing_leaks(
        protocol,
        first,
        split(with_other_hidden_tracks(corpus, *first.samples["large2"], first.corpora["local"]), settings, members),
    )


def test_own_answers():
    tested = pl.col("playlist_id") % 5 == 0
    corpus, queries = read_corpus(TABLE.remove(tested)), TABLE.filter(tested, pl.col("position") < 2)
    answers = TABLE.filter(tested, pl.col("position") >= 2).select("playlist_id", "track_id")
    first, second = (
        split(corpus, Samples(queries="q", answers="a"), own=read_own(queries, each, DEFAULTS))
        for each in (answers, answers.with_columns(pl.col("track_id").reverse()))
    )
    assert_nothing_leaks("own", first, second)


def test_anything_after_the_date():
    day = pl.col("playlist_id") % 50 + 3 * pl.col("position")
    table = TABLE.with_columns(added_at=DATE + pl.duration(days=day - 45), num_followers=1, modified_at=DATE)
    older, later = table.filter(pl.col("added_at") < DATE), table.filter(pl.col("added_at") >= DATE)
    # New tracks, artists and playlists, whose ids fall between the old ones; other dates, followers and order.
    later = later.with_columns(pl.col("track_id") + 1, track_name=pl.lit("New"), artist_name=pl.lit("A newcomer"))
    later = later.with_columns(pl.col("added_at") + timedelta(400))
    begun = later.with_columns(pl.col("playlist_id") + 1, playlist_name=pl.lit("a new title"))
    changed = pl.concat([older, later[::2], begun]).with_columns(
        position=100 - pl.col("position"),
        num_followers=pl.col("playlist_id") % 30,
        modified_at=DATE + pl.duration(days="playlist_id"),
    )
    first, second = (split(read_corpus(each), Samples(protocol="time", date="2020-03-01")) for each in (table, changed))
    assert len(first.samples["large1"].queries) > 10
    assert_nothing_leaks("time", first, second)

from dataclasses import replace

import numpy as np
import polars as pl
import pytest

import segue
from segue.data import store
from segue.data.queries import Queries
from segue.data.rows import Rows
from segue.sources.reading import read_queries
from tests.support import corpus_of, queries_of, uri

CORPUS = corpus_of([[0, 1, 12], [0, 1, 24], [0, 13]])


def test_unknown_songs_keep_their_artists_and_places_through_take_and_store(tmp_path):
    table = pl.DataFrame(
        {
            "playlist_id": [1, 1, 1, 2, 2],
            "track_uri": [uri(900), uri(0), uri(901), uri(902), uri(903)],
            "artist_name": ["artist 2", "Artist 0", "Nobody", "Nobody", "Artist 1"],
        }
    )
    queries = read_queries(table, CORPUS, {}).queries
    store.save(queries.take(np.array([1, 0])), tmp_path, CORPUS.origin)
    taken = store.load(tmp_path, Queries)
    assert [taken.artist_seeds.row(row).tolist() for row in range(2)] == [[1], [2]]
    assert taken.artist_positions.tolist() == [1, 0]
    assert taken.positions.tolist() == [1]


@pytest.mark.parametrize(
    "field",
    [
        {"artist_seeds": Rows.of([1], [0], 3)},
        {"artist_seeds": Rows.of([1], [3], 3), "artist_positions": np.array([0])},
        {"own_playlists": np.array([0, 1])},
        {"own_playlists": np.array([-2])},
        {"allowed": np.ones(2, bool)},
    ],
)
def test_fields_that_do_not_fit_are_refused(field):
    with pytest.raises(segue.InputError):
        replace(queries_of(CORPUS, [[0]]), **field)


@pytest.mark.parametrize("method", ["s_knn", "idf_knn"])
def test_a_corpus_playlist_is_not_its_own_neighbour(method):
    """The one neighbour of playlist 0 would be itself, which has nothing to add. Track 13 is the more popular."""
    model = segue.fit(corpus_of([[0, 1, 12], [0, 1, 24], [13, 14], [13, 15]]), method, neighbours=1)
    assert model.recommend(n=1)["track_id"][0] == uri(24)

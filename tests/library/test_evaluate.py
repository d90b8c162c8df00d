import polars as pl
import pytest

import segue
from tests.library.tables import PLAYLISTS
from tests.support import uri

LAST = {"protocol": "last", "largest_share": 0.2}
CORPUS = pl.DataFrame({"playlist_id": [1] * 4 + [2] * 2, "track_id": [3, 1, 2, 4, 5, 1]})
TEST = {
    "queries": pl.DataFrame({"playlist_id": [7, 8], "track_id": [1, 1]}),
    "answers": pl.DataFrame({"playlist_id": [7, 7, 8], "track_id": [2, 99, 3]}),
}


def reciprocal_ranks(table):
    return segue.evaluate(CORPUS, [], outside={"theirs": table}, **TEST).scores["mrr@10"].to_list()


def test_the_exported_tables_give_another_system_the_same_test(tmp_path):
    methods = {"near": {"method": "idf_knn", "neighbours": 20}, "popularity": "popularity"}
    first = segue.evaluate(PLAYLISTS, methods, measure="recall@7", **LAST)
    assert first.methods["method"].to_list() == ["near", "popularity"]
    assert set(first.scores["playlist_id"]).isdisjoint(first.training["playlist_id"])
    segue.fit(first.training, "idf_knn", neighbours=20).recommend(first.queries, n=20).write_csv(tmp_path / "mine.csv")
    second = segue.evaluate(PLAYLISTS, methods, outside={"mine": tmp_path / "mine.csv"}, **LAST)
    gap = second.differences.filter(method="mine", against="near", category="all", metric="map@20")
    assert gap["mean"].item() == 0 < second.methods["map@20"][0]


@pytest.mark.parametrize(
    ("order", "expected"),
    [
        ({}, 1 / 3),
        ({"rank": [5, 4, 3, 2, 1, 0]}, 1),
        ({"score": [9.0, 1, 0.5, 0.1, 2, 0]}, 1),
        ({"rank": [10, 9, 1, 2, 3, 0]}, 1 / 2),
    ],
)
def test_seeds_and_repeats_leave_a_list_and_unknown_tracks_keep_their_place(order, expected, caplog):
    table = pl.DataFrame({"playlist_id": [7] * 5 + [1234], "track_id": [1, 55, 4, 4, 2, 3], **order})
    assert reciprocal_ranks(table) == pytest.approx([expected, 0])
    assert "1 test playlists have no list, and score 0" in caplog.text


@pytest.mark.parametrize(
    ("columns", "message"),
    [
        ({"playlist_id": [1], "track_id": [2]}, "none of the test playlists"),
        ({"playlist_id": [7], "track_id": [uri(2)]}, "none of the corpus's tracks"),
        ({"playlist_id": [7], "track_id": [2], "rank": ["first"]}, "is not a number"),
        ({"playlist_id": [7], "what": [2]}, "needs the columns playlist_id and track_id"),
    ],
)
def test_a_table_that_cannot_be_meant_is_refused(columns, message):
    with pytest.raises(segue.InputError, match=message):
        reciprocal_ranks(pl.DataFrame(columns))


def test_a_list_may_be_longer_than_500():
    table = pl.DataFrame({"playlist_id": 8, "track_id": [3, *range(100, 900)]})
    assert reciprocal_ranks(table) == [0, 1]


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ({"methods": ["idf_kn"]}, "did you mean idf_knn"),
        ({"methods": ["meta_rerank"]}, "only the workflow evaluates"),
        ({"protocl": "last"}, "did you mean protocol"),
        ({"queries": CORPUS}, "queries and answers go together"),
    ],
)
def test_a_wrong_argument_is_refused_before_the_playlists_are_read(arguments, message):
    with pytest.raises(segue.InputError, match=message):
        segue.evaluate("absent.csv", **arguments)


@pytest.mark.parametrize(("share", "warns"), [(0.05, True), (0.25, False)])
def test_a_small_test_says_how_to_enlarge_it(caplog, share, warns):
    segue.evaluate(PLAYLISTS, ["popularity"], protocol="last", largest_share=share)
    assert ("raise largest_share, up to 0.25" in caplog.text) == warns

import polars as pl

from segue.data.rows import Rows
from segue.data.summaries import commonest_artists


def test_the_three_commonest_artists_are_named_and_ties_go_to_the_earlier():
    artists = pl.Series([None, "d", "c", "d", "b", "a", None, "e"])
    assert commonest_artists(Rows.of([1, 6, 0, 1], range(8), 8), artists).to_list() == [None, "d, c, b", None, "e"]
    assert commonest_artists(Rows.of([7, 1], range(8), 8), artists, repeated=True).to_list() == ["d (2)", None]
    assert commonest_artists(Rows.of([1], [0], 1), artists[:1]).to_list() == [None]

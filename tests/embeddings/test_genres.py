import numpy as np
import polars as pl
import pytest

from segue.data.rows import Rows
from segue.embeddings.embedding import TrackVectors
from segue.embeddings.genre_parents import CHOICES, parents_of
from segue.embeddings.genres import annotate, playlist_labels, track_votes
from segue.errors import InputError
from segue.sources.genre_table import read_genre_table
from tests.support import ROOT

TABLE = read_genre_table(ROOT / "resources/genre_parents.csv", CHOICES)
ROCK, METAL, BLUES, OTHER = map(CHOICES.index, ("rock", "metal", "blues", "other"))
FOLDS = {
    "reggaeton": "latin",
    "roots reggae": "reggae",
    "trap latino": "latin",
    "atl trap": "hip hop",
    "Hip-Hop": "hip hop",
    "Rock en Español": "latin",
    "rap metal": "metal",
    "rock steady": "reggae",
    "tropical house": "electronic",
    "dubstep": "electronic",
    "baroque pop": "other",
    "therapy": "other",
    "pop": "other",
}


def test_the_shipped_table_folds_the_tricky_genres():
    assert [CHOICES[parent] for parent in parents_of(pl.Series(list(FOLDS)), TABLE)] == list(FOLDS.values())


def test_no_shipped_row_is_hidden_by_an_earlier_one():
    assert [CHOICES[parent] for parent in parents_of(TABLE["phrase"], TABLE)] == TABLE["parent"].to_list()


def test_a_table_from_a_spreadsheet_is_read(tmp_path):
    (tmp_path / "t.csv").write_bytes("\ufeffParent;Phrase\r\n Hip-Hop ;rap\r\n;\r\n".encode())
    assert read_genre_table(tmp_path / "t.csv", CHOICES).rows() == [("rap", "hip hop")]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("phrase,parent\nbebop,jazz\n", "row 2: the parent 'jazz' is not rock"),
        ("phrase,parent\n,rock\n", "row 2: the phrase has no word"),
        ("phrase,family\nbebop,rock\n", "needs the columns phrase and parent"),
    ],
)
def test_a_wrong_table_is_refused(tmp_path, text, message):
    (tmp_path / "t.csv").write_text(text)
    with pytest.raises(InputError, match=message):
        read_genre_table(tmp_path / "t.csv", CHOICES)


def test_a_track_shares_one_vote_among_its_artists_parents():
    genres = pl.DataFrame({"artist": [0, 1, 2], "genres": [["rock", "punk", "metal", "pop"], ["pop"], []]})
    expected = np.zeros((5, len(CHOICES)))
    expected[0, [ROCK, METAL]], expected[1, OTHER] = [2 / 3, 1 / 3], 1
    np.testing.assert_allclose(track_votes(np.array([0, 1, 2, 3, -1]), genres, TABLE), expected, atol=1e-6)


def test_a_playlist_needs_every_track_labelled_and_over_70_percent_agreeing():
    lists = [[0] * 8 + [1] * 2, [0] * 7 + [1] * 3, [0] * 9 + [2], []]
    playlists = Rows.of(list(map(len, lists)), np.concatenate(lists), 3)
    assert playlist_labels(playlists, np.array([ROCK, METAL, -1]), 0.7).tolist() == [ROCK, -1, -1, -1]


def annotated(votes):
    """Four clusters of twenty tracks, each of them one playlist."""
    vectors = np.eye(4).repeat(20, axis=0) + np.random.default_rng(0).normal(0, 0.01, (80, 4))
    playlists, tracks = Rows.of([20] * 4, range(80), 80), TrackVectors(np.arange(80), vectors, np.ones(80))
    return annotate(playlists, tracks, votes, 0, clusters=4, coverage=0.33, majority=0.5, agreement=0.7)


def test_a_cluster_takes_a_clear_majority_or_no_label():
    votes = [ROCK] * 15 + [METAL] * 5 + [BLUES] * 20 + [ROCK, METAL] * 10 + [OTHER] * 15 + [ROCK] * 5
    genres = annotated(np.eye(len(CHOICES))[votes])
    assert genres.labels.tolist() == [ROCK, BLUES, -1, -1]
    assert genres.counts.filter(pl.col("clusters") > 0).rows() == [("rock", 1, 20, 1), ("blues", 1, 20, 1)]
    assert (genres.checks["accuracy"], genres.checks["held_out_tracks"]) == (1, 8)
    assert genres.checks["artist_agreement"] == 35 / 40


def test_a_cluster_takes_only_a_genre_that_most_of_its_tracks_have():
    one, unknown = np.eye(len(CHOICES)), np.zeros(len(CHOICES))
    carols = [one[ROCK]] * 9 + [one[OTHER]] * 11
    metal_and_rock = [0.6 * one[METAL] + 0.4 * one[ROCK]] * 11 + [one[OTHER]] * 9
    half_known, hardly_known = ([one[BLUES]] * known + [unknown] * (20 - known) for known in (10, 2))
    genres = annotated(np.array(carols + metal_and_rock + half_known + hardly_known))
    assert genres.labels.tolist() == [-1, METAL, BLUES, -1]


def test_genres_outside_the_parents_give_a_reason():
    assert "nine parents" in annotated(np.eye(len(CHOICES))[[OTHER] * 80]).skipped

import polars as pl
import pytest

from segue.errors import InputError
from segue.sources.side_tables import match_features, match_genres, read_features, read_genres
from tests.sources.reading import written
from tests.support import corpus_of, uri

CORPUS = corpus_of([[0, 1, 12, 24]])


def features(folder, text):
    return match_features(read_features(written(folder, text)), CORPUS, "t.csv")


def genres(folder, text):
    return match_genres(read_genres(written(folder, text)), CORPUS, "t.csv").rows()


def test_features_with_every_form_of_id_repeats_and_gaps(tmp_path):
    table = features(
        tmp_path,
        f"ID;Tempo;Energy;Loudness;Mode;Extra\n{uri(12)};120,5;;\u22123;1;x\n{12:022d};99;0,25;-9;0;x\n"
        f"https://open.spotify.com/intl-de/track/{0:022d}?si=1;80;NA;-1.5;0;x\n{uri(1)};;;;;x\n{uri(99)};1;1;1;1;x\n",
    )
    assert table.schema == {"track": pl.Int32} | dict.fromkeys(["energy", "loudness", "tempo", "mode"], pl.Float32)
    assert table.rows() == [(0, None, -1.5, 80, 0), (2, 0.25, -3, 120.5, 1)]


def test_features_by_artist_and_title(tmp_path):
    text = "artist,title,energy,loudness,tempo\nARTIST 1,Träck 12!,1,2,3\nArtist 1,Track 0,4,5,6\n"
    assert features(tmp_path, text).rows() == [(2, 1, 2, 3)]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("id,energy\na,1\n", "needs a column for loudness and tempo"),
        ("energy,loudness,tempo\n1,2,3\n", "needs a column of track ids"),
        ("id,energy,loudness,tempo\na,1,2,3\n", "matches no track"),
        ("id,energy,loudness,tempo\na,,,\n", "has no values"),
        ("id,energy,loudness,tempo\na,1,2,fast\n", "row 2: the tempo 'fast' is not a number"),
        ("id,energy,loudness,tempo\na,1,2,inf\n", "is not a number"),
    ],
)
def test_bad_features(tmp_path, text, message):
    with pytest.raises(InputError, match=message):
        features(tmp_path, text)


@pytest.mark.parametrize(
    "cells",
    [
        ["""['r&b', "children's música"]"""],
        [r"""['r&b', 'children\'s música']"""],
        [r"""["r\u0026b","children's m\u00fasica"]"""],
        ["R&B, children's música"],
        ["[r&b; children's música]"],
        ["r&b", "children's música", "r&b", "[]", "NA"],
    ],
)
def test_forms_of_genres(tmp_path, cells):
    text = pl.DataFrame({"id": f"{1:022d}", "genres": cells}).write_csv()
    assert genres(tmp_path, text) == [(1, ["r&b", "children's música"])]


def test_genres_as_parquet_lists_by_name(tmp_path):
    pl.DataFrame({"name": ["artist 2", "Artist 0"], "genres": [["Pop"], []]}).write_parquet(tmp_path / "t.parquet")
    assert match_genres(read_genres(tmp_path / "t.parquet"), CORPUS, "t").rows() == [(2, ["pop"])]


@pytest.mark.parametrize(
    ("text", "message"),
    [("id,x\na,b\n", "column of genres"), ("x,genres\na,b\n", "artist ids"), ("id,genres\na,b\n", "matches no artist")],
)
def test_bad_genres(tmp_path, text, message):
    with pytest.raises(InputError, match=message):
        genres(tmp_path, text)

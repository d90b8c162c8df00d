import gzip

import polars as pl
import pytest

from segue.errors import InputError
from segue.sources.tables.table import Table

ALIASES = {"id": ["track_id"], "name": ["track_name"]}
CLEAN = 'track_id,track_name,n\n007,"Hey, ""You""",1\n7,NA,2\n8,12" mix,\n'
ROWS = [("007", 'Hey, "You"'), ("7", "NA"), ("8", '12" mix')]


def read(path, content=None):
    if content is not None:
        path.write_bytes(content.encode() if isinstance(content, str) else content)
    table = Table.open(path, ALIASES)
    return table.read(table.header.find(ALIASES))


def separated(mark):
    return CLEAN.replace(",", mark).replace(f"Hey{mark}", "Hey,")


@pytest.mark.parametrize(
    "content",
    [
        CLEAN,
        CLEAN.rstrip(),
        *map(separated, ";\t|"),
        "\ufeff" + CLEAN.replace("\n", "\r\n"),
        CLEAN.replace("\n", "\r"),
        CLEAN.replace("track_id,track_name", " Track ID ,TRACK-NAME"),
        "\n" + CLEAN.replace("\n", "\n\n,,\n  \n"),
        "My tracks, saved on Monday, by me\n\n" + CLEAN,
        '"My\ntracks",,\n,,\n' + CLEAN,
        "sep=;\r\n" + separated(";"),
        CLEAN.replace("7,NA", "track_id,track_name,n\n 7 ,NA"),
    ],
)
def test_saved_forms_give_the_clean_rows(tmp_path, content):
    assert read(tmp_path / "t.csv", content).drop("row").rows() == ROWS


def test_gzip_and_parquet(tmp_path):
    assert read(tmp_path / "t.csv.gz", gzip.compress(CLEAN.encode())).drop("row").rows() == ROWS
    pl.DataFrame({"Track Name": ["a", ""], "track_id": [1.0, 20.0]}).write_parquet(tmp_path / "t.parquet")
    assert read(tmp_path / "t.parquet").drop("row").rows() == [("1", "a"), ("20", None)]


def test_rows_are_numbered_as_in_a_spreadsheet(tmp_path):
    assert read(tmp_path / "t.csv", "Title\n\ntrack_id,x\n1,a\n\n2,b\n")["row"].to_list() == [4, 6]


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("t.csv", "\n \n", "is empty"),
        ("t.csv", "track_id,x", "no rows"),
        ("t.csv", "track_id,x\n", "no rows"),
        ("t.csv", CLEAN + "9,a,b,c\n", "row 5: 4 cells under a header of 3"),
        ("t.csv", CLEAN + "9,a\n", "row 5: 2 cells"),
        ("t.csv", 'track_id,x\n1,"open\n2,b\n', "never closed"),
        ("t.csv", 'track_id,x\n1,"open\n2,b', "never closed"),
        ("t.csv", 'track_id,track_name,x\n1,"open,a\n2,12",b\n', "row 2: a quote is never closed"),
        ("t.csv", "track_id,Track ID\n1,2\n", "more than one column named track_id"),
        ("t.csv", CLEAN.encode("utf-16-le"), "not text in UTF-8, UTF-16 or Windows-1252"),
        ("t.csv", (CLEAN + "9,é,1\n").encode() + "9,é,1\n".encode("cp1252"), "not UTF-8 text throughout"),
        ("t.csv.gz", gzip.compress(CLEAN.encode(), mtime=0)[:-12], "cannot be read"),
        ("t.parquet", b"PAR1 cut short", "cannot be read"),
        ("t.xlsx", b"PK\3\4", "not a CSV, TSV or Parquet"),
    ],
)
def test_bad_tables_are_refused_in_words(tmp_path, name, content, message):
    with pytest.raises(InputError, match=message):
        read(tmp_path / name, content)

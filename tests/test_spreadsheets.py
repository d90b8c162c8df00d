import polars as pl
import pytest

from segue.spreadsheets import as_text


@pytest.mark.parametrize("name", ["=1+1", "+44", "-M-", "@home", "  =SUM(A1)", "\tTab", "\rReturn", "=$1\n=2"])
def test_a_formula_becomes_text(name):
    assert as_text(pl.DataFrame({"name": [name]})).item() == f"'{name}"


def test_other_cells_stay():
    frame = pl.DataFrame({"name": ["a = b", "two\n=lines", "", None], "score": [-1.5, 0, 2, None]})
    assert as_text(frame).equals(frame)

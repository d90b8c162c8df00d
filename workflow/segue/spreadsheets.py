"""Keeping names as text when a spreadsheet opens a CSV file."""

import polars as pl

# Some spreadsheets trim a cell before they look for a formula's sign.
FORMULA_START = r"^(\s*[=+\-@]|[\t\r])"


def as_text(frame: pl.DataFrame) -> pl.DataFrame:
    """An apostrophe goes before each text cell that would run as a formula. Numbers stay numbers."""
    return frame.with_columns(pl.col(pl.String).str.replace(FORMULA_START, "'$1"))

"""Playlist titles as normalised names, and the search for the nearest known name (section 3.2.1)."""

import numpy as np
import polars as pl
from nltk.stem.porter import PorterStemmer
from rapidfuzz import fuzz, process

from segue.compiled import thread_count
from segue.data.rows import Ints, Rows
from segue.text import SILENT_MARKS, lowered

COMPARISONS_PER_BATCH = 20_000_000


def normalised(titles: pl.Series) -> pl.Series:
    """Lower case, no punctuation, Porter stems. A title of punctuation alone stays as it is."""
    plain = lowered(titles).str.strip_chars().replace("", None)
    tokens = (
        plain.str.replace_all(SILENT_MARKS, "").str.replace_all(r"[\p{P}$^=`~]", " ").str.extract_all(r"\w+|[^\w\s]+")
    )
    words = tokens.explode().drop_nulls().unique()
    stems = pl.Series(list(map(PorterStemmer().stem, words)), dtype=pl.String)
    names = tokens.list.eval(pl.element().replace(words, stems)).list.join(" ")
    return names.replace("", None).fill_null(plain)


def grouped(titles: pl.Series) -> tuple[pl.DataFrame, Rows]:
    """The distinct names, the commonest first, and the places in `titles` of each."""
    table = pl.DataFrame({"name": normalised(titles)}).with_row_index("places").drop_nulls()
    groups = table.group_by("name").agg("places", size=pl.len()).sort("size", "name", descending=[True, False])
    return groups.select("name"), Rows.of(
        groups["size"].to_numpy(), groups["places"].explode().drop_nulls().to_numpy(), len(titles)
    )


def nearest_names(titles: pl.Series, known: pl.Series, least_ratio: float) -> Rows:
    """For each title its own name, or else the nearest with a ratio over `least_ratio`, or none."""
    names = normalised(titles)
    strangers = names.filter(~names.is_in(known.implode())).unique()
    keys = pl.concat([known, strangers])
    places = np.concatenate([np.arange(len(known)), _nearest(strangers.to_list(), known, least_ratio)])
    found = names.replace_strict(keys, places, default=-1, return_dtype=pl.Int32).to_numpy()
    return Rows.of(found >= 0, found[found >= 0], len(known))


def _nearest(names: list[str], known: pl.Series, least_ratio: float) -> Ints:
    found = np.full(len(names), -1)
    if names and len(known):
        choices, step = known.to_list(), max(1, COMPARISONS_PER_BATCH // len(known))
        for start in range(0, len(names), step):
            ratios = process.cdist(names[start : start + step], choices, scorer=fuzz.ratio, workers=thread_count())
            found[start : start + step] = np.where(ratios.max(axis=1) > least_ratio, ratios.argmax(axis=1), -1)
    return found

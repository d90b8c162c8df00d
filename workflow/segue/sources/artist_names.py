"""Which of a corpus's artists a credit may mean, such as "David Bowie & Queen" or "The Jimi Hendrix Experience"."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property

import polars as pl

from segue.sources.vocabulary import Vocabulary
from segue.text import loose_key, name_key

JOINT = r"(?i)[,;]|\s(?:[&+/\u00d7]|and|x|y|e|with|vs\.?|[(\[]?(?:feat\.?|ft\.?|featuring))\s"
# Music files' tags part artists with a bare slash. AC/DC is one.
SLASH = r"(?<=\w{3})/(?=\w{3})"
# "Hank Williams, Jr." is one artist, and not his father.
JUNIOR = r"(?i),\s*([js]r)\b"
# Many leaders have an act of such a name behind them, so it does not tell whose song it is.
BACKING = r"(?i)^\s*(?:the|his|her|los|sus?|friends|sons)\b"
# What turns a person's name into their group's.
GROUP = r"(?i)^(\s*\S+\s.*\S)\s+(?:experience|band|group|project|trio|quartet|quintet|sextet|orchestra|ensemble)\s*$"
MOST_JOINTS = 7


@dataclass(frozen=True)
class ArtistNames:
    """`table` has a row for each `key` that an `artist` goes by, in their order. A `partial` one is part of a name."""

    table: pl.DataFrame

    @staticmethod
    def of(artists: pl.LazyFrame) -> ArtistNames:
        name = pl.col("name")
        whole = artists.select("artist", name.str.replace(JUNIOR, " $1")).drop_nulls().collect()
        joint = whole.filter(name.str.contains(JOINT)).with_columns(name.str.replace_all(JOINT, "\t").str.split("\t"))
        members = joint.explode("name").filter(pl.col("artist").is_first_distinct() | ~name.str.contains(BACKING))
        leaders = whole.filter(name.str.contains(GROUP)).with_columns(name.str.replace(GROUP, "$1"))
        names = [whole.with_columns(partial=False), pl.concat([members, leaders]).with_columns(partial=True)]
        return ArtistNames(with_keys(pl.concat(names)).sort("key"))

    def known(self, credits: pl.DataFrame) -> pl.DataFrame:
        """The rows whose `key` some artist goes by."""
        return credits.filter(pl.col("key").is_in(self.artists(credits["key"])["key"].implode()))

    def artists(self, keys: pl.Series) -> pl.DataFrame:
        """The table's rows for these keys."""
        distinct = keys.unique()
        starts, ends = (self.table["key"].search_sorted(distinct, side) for side in ("left", "right"))
        return self.table[pl.int_ranges(starts, ends, eager=True).explode().drop_nulls()]

    def near(self, key: str) -> list[str]:
        """The keys that this one may be a misspelling of."""
        return self.table["key"].gather(self._vocabulary.near(key)).unique().to_list()

    @cached_property
    def _vocabulary(self) -> Vocabulary:
        return Vocabulary(self.table["key"])


def with_keys(names: pl.DataFrame) -> pl.DataFrame:
    """The rows with `key` in place of `name`. One with a small word gets two keys, so "SaltNPepa" is found too."""
    name = pl.col("name")
    spelled_out = names.filter(name.str.contains(r"(?i)[&+]|(?-u:\b)(?:the|and|n)(?-u:\b)"))
    keyed = [names.lazy().with_columns(key=loose_key(name)), spelled_out.lazy().with_columns(key=name_key(name))]
    return pl.concat(keyed).drop("name").filter(pl.col("key") != "").collect()


def parts_of(credit: str) -> Iterator[str]:
    """Each run of the artists that a credit lists, the longest and first ones first; then a group's leader."""
    credit = re.sub(JUNIOR, r" \1", credit)
    joints = list(re.finditer(f"{JOINT}|{SLASH}", credit))[:MOST_JOINTS]
    starts, ends = [0, *(joint.end() for joint in joints)], [*(joint.start() for joint in joints), len(credit)]
    for size in range(len(joints), 0, -1):
        yield from (credit[start:end] for start, end in zip(starts, ends[size - 1 :], strict=False))
    if group := re.match(GROUP, credit):
        yield group[1]

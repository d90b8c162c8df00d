"""What a title is taken for, and the title that a method is asked with in its place."""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import NamedTuple

import polars as pl

from segue.data.corpus import Corpus
from segue.data.letters import keys_of
from segue.data.queries import Queries
from segue.titles.known import KnownTitles
from segue.titles.meanings import Meanings, Nearest
from segue.titles.sounds import Sounds, is_in_another_script

# A title that is a name, or whose words are all known, yields only to a meaning with this cosine.
SURE_COSINE = 0.8
COLUMNS = pl.Schema({"matched_by": pl.String(), "understood_as": pl.List(pl.String), "asked": pl.String()})


class Understanding(NamedTuple):
    matched_by: str | None
    understood_as: list[str]
    asked: str | None


NOTHING = Understanding(None, [], None)


@dataclass(frozen=True)
class Interpreter:
    corpus: Corpus
    meanings: Meanings | None = None

    def understand(self, titles: pl.Series) -> pl.DataFrame:
        """A row for each title, with the fields of `Understanding`."""
        distinct = titles.drop_nulls().unique(maintain_order=True)
        keys = dict(zip(distinct, keys_of(distinct), strict=True))
        strange = [key for key in dict.fromkeys(keys.values()) if key and key not in self._known.places]
        nearest = dict(zip(strange, self.meanings.nearest(pl.Series(strange)), strict=True)) if self.meanings else {}
        rows = [self._understood(title, key, nearest.get(key)) for title, key in keys.items()]
        table = pl.DataFrame(rows, COLUMNS, orient="row").with_columns(title=distinct)
        return titles.to_frame("title").join(table, "title", "left", maintain_order="left")

    def _understood(self, title: str, key: str, nearest: Nearest | None) -> Understanding:
        if not key or self._known.table.is_empty():
            return NOTHING
        if key in self._known.places:
            return Understanding("title", [self._known.table["title"][self._known.places[key]]], title)
        by_words = self._by_words(title, key)
        if nearest is None:
            return by_words
        if not nearest.titles:
            return self._by_sound(key) or by_words
        stands = by_words.asked == title
        if stands and nearest.cosine < SURE_COSINE:
            return by_words
        return Understanding("meaning", nearest.titles, " ".join([title] * stands + nearest.titles))

    def _by_words(self, title: str, key: str) -> Understanding:
        words, titles = self._known.sharing_words(key)
        if titles and set(words) == set(key.split()):
            return Understanding("words", titles, title)
        if self._known.holds_a_name(key):
            return Understanding("name", [], title)
        return Understanding("words", titles, " ".join(words)) if titles else NOTHING

    def _by_sound(self, key: str) -> Understanding | None:
        if not is_in_another_script(key):
            return None
        like = self._sounds.like
        heard = (
            [like(key)] if like(key) else [like(word) if is_in_another_script(word) else word for word in key.split()]
        )
        words, titles = self._known.sharing_words(" ".join(new or "?" for new in heard))
        return Understanding("sound", titles, " ".join(words)) if titles else None

    @cached_property
    def _known(self) -> KnownTitles:
        return KnownTitles.of(self.corpus)

    @cached_property
    def _sounds(self) -> Sounds:
        assert self.meanings
        return Sounds.of(self.meanings.titles.select("key", "playlists").iter_rows())


def retitled(queries: Queries, understood: pl.DataFrame) -> Queries:
    """Beside songs, stray letters weigh little, so only the encoder changes such a playlist's title."""
    has_songs = pl.Series(queries.seeds_and_artists()[0].lengths > 0)
    stays = has_songs & ~understood["matched_by"].is_in(["meaning", "sound"]).fill_null(False)
    titles = queries.titles.zip_with(stays, understood["asked"])
    return replace(queries, playlists=queries.playlists.with_columns(title=titles))

"""Why a track is in a list, in plain words. The ranker says what led to it, and this only words that."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
import polars as pl

from segue.classes import import_path, is_ours
from segue.data.corpus import Corpus, column
from segue.data.queries import Queries
from segue.data.rows import Flags, Ints, Rows

FILLS = "Only fills the list"


@dataclass(frozen=True)
class Wording:
    corpus: Corpus

    def reasons(self, model: Any, queries: Queries, titles: pl.Series, lists: Rows, ranked: Flags) -> pl.Series:
        """Beside the lists' ids, of which the model `ranked` some. A model that cannot say why gives nulls.

        `titles` are the user's own, for which the queries may have others.
        """
        texts = pl.Series("reason", [FILLS, None], pl.String).gather(ranked.astype(np.int8))
        if not (ranked.any() and is_ours(import_path(type(model))) and hasattr(model, "reasons")):
            return texts
        own = lists.keep(ranked)
        return texts.scatter(np.flatnonzero(ranked), self._worded(model.reasons(queries, own), titles[own.owners]))

    def _worded(self, reasons: Any, titles: pl.Series) -> pl.Series:
        from segue.ranker.reasons import KINDS

        seed_artists = np.where(reasons.seed >= 0, self.corpus.track_artists[reasons.seed], -1)
        facts = pl.DataFrame(
            {
                "kind": pl.Series(KINDS).gather(reasons.kind),
                "seed": _named(self._track_names, reasons.seed),
                "seed_artist": _named(self._artist_names, seed_artists),
                "artist": _named(self._artist_names, reasons.artist),
                "title": titles,
            }
        )
        song = pl.concat_str(pl.format('"{}"', "seed"), "seed_artist", separator=" by ", ignore_nulls=True)
        words = {
            "seed": pl.format("Goes with {}", pl.when(pl.col("seed").is_null()).then("artist").otherwise(song)),
            "artist": pl.format("More by {}", "artist"),
            "title": pl.format('Fits the title "{}"', "title"),
            "popular": pl.lit("Popular in many playlists"),
        }
        return facts.select(pl.coalesce(pl.when(kind=kind).then(words[kind]) for kind in KINDS)).to_series()

    @cached_property
    def _track_names(self) -> pl.Series:
        return column(self.corpus.tracks.select(name=pl.coalesce("name", "own_id", "uri")), "name")

    @cached_property
    def _artist_names(self) -> pl.Series:
        return column(self.corpus.artists.select(name=pl.coalesce("name", "uri")), "name")


def _named(names: pl.Series, ids: Ints) -> pl.Series:
    return names.gather(pl.Series(ids).cast(pl.Int64).replace(-1, None))

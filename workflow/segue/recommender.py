"""A fitted method with its corpus: what `segue.fit` and `segue.load` return."""

from collections.abc import Collection, Iterator
from dataclasses import dataclass, field
from functools import cached_property
from numbers import Integral
from pathlib import Path
from typing import Any

import numpy as np
import polars as pl
from tqdm import tqdm

from segue.answering import answer, combined
from segue.data import saved, store
from segue.data.corpus import Corpus
from segue.data.layout import FULL, Layout
from segue.data.queries import Queries
from segue.data.ranking import DEPTH, Ranking
from segue.errors import InputError
from segue.hybrids.hybrid import Hybrid
from segue.models.popularity import Popularity

# Queries that `recommend` ranks at a time. Their lists take 20 MB for each part of a hybrid.
BATCH = 5000


@dataclass(frozen=True, repr=False)
class Recommender:
    """`stored` holds the model or hybrid of `method` and of each of its parts, and `settings` their settings.

    `columns` are the headers that were named for the corpus's table. They serve for tables of queries too.
    """

    corpus: Corpus
    method: str
    stored: dict[str, Any]
    popularity: Popularity
    settings: dict[str, Any] = field(default_factory=dict)
    columns: dict[str, str] = field(default_factory=dict)

    def __repr__(self) -> str:
        return f"<segue {self.method} on {self.corpus.size:,} playlists of {len(self.corpus.track_counts):,} tracks>"

    def recommend(self, queries: Any = None, n: int = 50, **reading: Any) -> pl.DataFrame:
        """The n best further tracks for each playlist of a frame or file, or else for each of the corpus.

        The columns are playlist_id, rank, track_id, score, track_name, artist_name and album_name, and the
        ids are the user's own. `reading` takes the table reader's settings, such as `columns`.
        """
        return pl.concat(self.recommend_in_batches(queries, n, **reading))

    def recommend_in_batches(self, queries: Any = None, n: int = 50, **reading: Any) -> Iterator[pl.DataFrame]:
        """The table of `recommend`, some thousand playlists at a time."""
        # The table reader is slow to import, and the commands do not need it.
        from segue.sources.reading import read_queries

        depth = min(_count(n), len(self.corpus.track_counts))
        playlist_ids, batches = read_queries(queries, self.corpus, BATCH, self.columns, **reading)
        with tqdm(desc="recommending", total=len(playlist_ids), unit="playlist", delay=5, mininterval=5) as progress:
            done = 0
            for batch in batches:
                yield self._table(playlist_ids.slice(done, len(batch)), self.rank(batch, depth))
                done += len(batch)
                progress.update(len(batch))

    def rank(self, queries: Queries, n: int = DEPTH) -> Ranking:
        """The same tracks, in the same order, as the workflow's submission, in the corpus's track numbers."""
        if not isinstance(queries, Queries):
            raise InputError(f"rank takes Queries, not a {type(queries).__name__}; recommend takes a table")
        queries.check_made_for(self.corpus)
        return self._rank(self.method, queries, max(_count(n), DEPTH)).head(n)

    def save(self, folder: Path | str) -> None:
        """Write a folder for `segue.load`. It must be new, empty, or hold nothing but a saved model."""
        with saved.replacing(Path(folder).expanduser(), method=self.method, columns=self.columns) as layout:
            self.corpus.save(layout.corpus())
            layout.record_kinds({name: not isinstance(value, Hybrid) for name, value in self.stored.items()})
            for name, value in self.stored.items():
                store.save(value, layout.stored(name), self.corpus.origin, self.settings.get(name))

    def _rank(self, method: str, queries: Queries, depth: int) -> Ranking:
        stored = self.stored[method]
        if isinstance(stored, Hybrid):
            return combined(stored, queries, {part: self._rank(part, queries, depth) for part in stored.parts})
        return answer(stored, queries, depth, self.popularity)

    def _table(self, playlist_ids: pl.Series, ranking: Ranking) -> pl.DataFrame:
        playlists, places = np.nonzero(ranking.tracks >= 0)
        tracks = self._tracks[ranking.tracks[playlists, places]]
        return tracks.select(
            playlist_ids.gather(playlists).alias("playlist_id"),
            pl.Series("rank", places + 1, pl.Int32),
            "track_id",
            pl.Series("score", ranking.scores[playlists, places], pl.Float32),
            pl.exclude("track_id"),
        )

    @cached_property
    def _tracks(self) -> pl.DataFrame:
        named = self.corpus.describe_tracks(np.arange(len(self.corpus.track_counts)))
        return named.select(
            track_id=self.corpus.own_track_ids, track_name="name", artist_name="artist", album_name="album"
        )


def load(
    results: Path | str, method: str | None = None, fitted_to: str = FULL, *, trust: Collection[str] | str = ()
) -> Recommender:
    """Open a saved model, or a method of a results folder: by default `main`.

    A user's own method loads only if `trust` names its module, since loading it runs that module's code.
    """
    layout, trust = Layout(Path(results).expanduser()), [trust] if isinstance(trust, str) else trust
    if not layout.corpus(fitted_to).exists():
        raise InputError(f"{results} holds no corpus; name a saved model, or a folder that the workflow has built")
    corpus, facts = Corpus.load(layout.corpus(fitted_to)), saved.facts_of(layout)
    method = method or facts.get("method", "main")
    stored, settings, pending = dict[str, Any](), dict[str, Any](), {method}
    while pending:
        name = pending.pop()
        folder = layout.stored(name, fitted_to)
        if not folder.exists():
            built = ", ".join(layout.built_methods(fitted_to))
            raise InputError(f"{name} is not built in {results}, which has {built or 'no method'}")
        # All corpora share the hybrids, which are made from the full one.
        made_from = store.origin_of(layout.corpus()) if folder == layout.hybrid(name) else corpus.origin
        store.check_fitted_to(folder, made_from)
        stored[name] = store.load(folder, object, corpus.origin, trust)
        settings[name] = store.read_manifest(folder)["settings"]
        if isinstance(stored[name], Hybrid):
            pending |= set(stored[name].parts) - set(stored)
    return Recommender(corpus, method, stored, Popularity.fit(corpus), settings, facts.get("columns", {}))


def _count(n: Any) -> int:
    if not isinstance(n, Integral) or int(n) < 1:
        raise InputError(f"n must be a whole number of at least 1, not {n!r}")
    return int(n)

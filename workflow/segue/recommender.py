"""A fitted method with its corpus: what `segue.fit` and `segue.load` return."""

import logging
from collections.abc import Collection, Iterable, Iterator
from dataclasses import dataclass, field, replace
from functools import cached_property
from pathlib import Path
from typing import Any

import numpy as np
import polars as pl
from tqdm import tqdm

from segue.answering import answer, combined, own_ranking
from segue.classes import class_named, import_path
from segue.data import saved, served, store
from segue.data.corpus import Corpus
from segue.data.layout import FULL, Layout
from segue.data.queries import Queries
from segue.data.query_table import QueryTable
from segue.data.ranking import DEPTH, Ranking
from segue.errors import InputError
from segue.hybrids.hybrid import Hybrid
from segue.models.popularity import Popularity
from segue.recommending import RULE_KEYS
from segue.recommending.reasons import Wording
from segue.recommending.rules import Rules, checked_count
from segue.titles.encoder import Encoder
from segue.titles.meanings import Meanings
from segue.titles.settings import ENCODED_TITLES
from segue.titles.understanding import Interpreter, retitled

log = logging.getLogger(__name__)

# Queries that `recommend` ranks at a time. Their lists take 20 MB for each part of a hybrid.
BATCH = 5000
MAIN = "main"


@dataclass(frozen=True, repr=False)
class Recommender:
    """`stored` holds the model or hybrid of `method` and of each of its parts, and `settings` their settings.

    `columns` are the headers that were named for the corpus's table. They serve for tables of queries too.
    `codes` has the classes that fitted the models, where known. `version` keeps the loaded files on disk.
    `meanings` is there if a title encoder was named. A refresh runs a user's class only if `trust` names its module.
    """

    corpus: Corpus
    method: str
    stored: dict[str, Any]
    popularity: Popularity
    settings: dict[str, Any] = field(default_factory=dict)
    columns: dict[str, str] = field(default_factory=dict)
    codes: dict[str, str] = field(default_factory=dict)
    version: served.Version | None = None
    meanings: Meanings | None = None
    trust: Collection[str] = ()

    def __repr__(self) -> str:
        return f"<segue {self.method} on {self.corpus.size:,} playlists of {len(self.corpus.track_counts):,} tracks>"

    def recommend(self, queries: Any = None, n: int = 50, **options: Any) -> pl.DataFrame:
        """The n best further tracks for each playlist of a frame or file, or else for each of the corpus.

        The columns are playlist_id, rank, track_id, score, track_name, artist_name, album_name and reason, and
        the ids are the user's own. `options` are those of `rules`, and the table reader's, such as `columns`.
        """
        return pl.concat(self.recommend_in_batches(queries, n, **options))

    def recommend_in_batches(self, queries: Any = None, n: int = 50, **options: Any) -> Iterator[pl.DataFrame]:
        """The table of `recommend`, some thousand playlists at a time."""
        # The table reader is slow to import, and `segue continue` does not need it.
        from segue.sources.reading import read_queries

        checked_count("n", n)
        rules = self.rules(**{key: options.pop(key) for key in RULE_KEYS if key in options})
        return self.tables(read_queries(queries, self.corpus, self.columns, **options), n, rules)

    def rules(
        self,
        exclude: Any = None,
        only: Any = None,
        max_per_artist: int | None = None,
        other_versions: bool = False,
        literal_titles: bool = False,
    ) -> Rules:
        """`exclude` and `only` are lists of the user's track ids, or frames or files of tracks."""
        if exclude is not None or only is not None:
            from segue.sources.track_lists import listed_tracks

            exclude = listed_tracks("exclude", exclude, self.corpus, self.columns)
            only = listed_tracks("only", only, self.corpus, self.columns)
        switches = {"other_versions": other_versions, "literal_titles": literal_titles}
        return Rules.of(self.corpus, exclude, only, max_per_artist, **switches)

    def understand(self, titles: Iterable[str | None] | str) -> pl.DataFrame:
        """What `recommend` makes of each title: the columns title, matched_by, understood_as and asked.

        `matched_by` is "title", "words", "name", "meaning" or "sound", or null if the title matches nothing well.
        `understood_as` lists known titles, and `asked` is the title that the method gets.
        """
        return self._interpreter.understand(pl.Series([titles] if isinstance(titles, str) else titles, dtype=pl.String))

    def with_title_encoder(self, encoder: str | Path, encoded_titles: int = ENCODED_TITLES) -> Recommender:
        """A new model, whose titles also match by meaning. `encoder` is a name on the Hugging Face hub, or a folder."""
        limit = checked_count("encoded_titles", encoded_titles)
        return replace(self, meanings=Meanings.fit(self.corpus, Encoder.fetch(encoder), limit))

    def tables(self, table: QueryTable, n: int, rules: Rules, shard: str = "1-of-1") -> Iterator[pl.DataFrame]:
        """One shard of the recommendations for queries that are already read."""
        batches, short, unmatched = table.batches(BATCH, shard), 0, 0
        total = sum(map(len, batches))
        with tqdm(desc="recommending", total=total, unit="playlist", delay=5, mininterval=5) as progress:
            for rows in batches:
                queries = table.queries.take(rows)
                understood = None if rules.literal_titles else self.understand(queries.titles)
                found = self.suggest(queries, n, rules, understood)
                if understood is not None:
                    unmatched += queries.titles.count() - understood["matched_by"].count()
                short += len(rows) - int((found["rank"] == n).sum())
                tracks = self._tracks[found["track"]]
                yield tracks.select(
                    table.ids["playlist_id"].gather(rows).gather(found["query"]),
                    found["rank"],
                    "track_id",
                    found["score"],
                    pl.exclude("track_id"),
                    found["reason"],
                )
                progress.update(len(rows))
        if short:
            log.warning("%d of %d lists have fewer than %d tracks: the corpus has no more to give", short, total, n)
        if unmatched:
            log.warning("%d of %d playlists have a title that matches nothing well", unmatched, total)

    def suggest(self, queries: Queries, n: int, rules: Rules, understood: pl.DataFrame | None = None) -> pl.DataFrame:
        """The columns query, rank, track, score and reason, in the queries' and the corpus's own numbers.

        `understood` is what `understand` makes of the queries' titles, if the caller has asked already.
        """
        queries.check_made_for(self.corpus)
        titles = queries.titles
        if not rules.literal_titles:
            queries = retitled(queries, self.understand(titles) if understood is None else understood)
        lists = rules.lists(self._unfilled, queries, min(n, len(self.corpus.track_counts)))
        rows = lists.ranking.rows(queries.seeds.width)
        ranked = rows.places < lists.ranked[rows.owners]
        queries = replace(queries, allowed=rules.allowed)
        reasons = self._wording.reasons(self.stored[self.method], queries, titles, rows, ranked)
        return pl.DataFrame(
            {"query": rows.owners, "rank": rows.places + 1, "track": rows.ids, "score": rows.weights, "reason": reasons}
        )

    def rank(self, queries: Queries, n: int = DEPTH) -> Ranking:
        """The same tracks, in the same order, as the workflow's submission, in the corpus's track numbers."""
        if not isinstance(queries, Queries):
            raise InputError(f"rank takes Queries, not a {type(queries).__name__}; recommend takes a table")
        queries.check_made_for(self.corpus)
        return self._rank(self.method, queries, max(checked_count("n", n), DEPTH)).head(n)

    def refreshed(
        self,
        playlists: Any,
        *,
        tracks: Any = None,
        audio_features: Path | str | None = None,
        artist_genres: Path | str | None = None,
        **reading: Any,
    ) -> Recommender:
        """A new model: the same settings and trained weights on these playlists. The keywords are those of `fit`."""
        from segue.refreshing import refreshed
        from segue.sources.reading import read_corpus
        from segue.sources.side_tables import read_outside_data

        reading.setdefault("columns", self.columns)
        corpus = read_corpus(playlists, tracks, **reading)
        tables = read_outside_data(corpus, audio_features, artist_genres)
        stored = {
            name: refreshed(each, self._code(name), self.settings.get(name) or {}, self.corpus, corpus, tables)
            for name, each in self.stored.items()
        }
        columns = {key: header for key, header in dict(reading["columns"]).items() if header}
        renewed = replace(self, corpus=corpus, stored=stored, popularity=Popularity.fit(corpus), columns=columns)
        return replace(renewed, version=None, meanings=self.meanings and self.meanings.refreshed(corpus))

    def save(self, folder: Path | str) -> None:
        """Write a folder for `segue.load`. It must be new, empty, or hold nothing but a saved model."""
        facts = {"method": self.method, "columns": self.columns, "codes": self.codes}
        with saved.replacing(Path(folder).expanduser(), **facts) as layout:
            self.corpus.save(layout.corpus())
            layout.record_kinds({name: not isinstance(value, Hybrid) for name, value in self.stored.items()})
            for name, value in self.stored.items():
                store.save(value, layout.stored(name), self.corpus.origin, self.settings.get(name))
            if self.meanings:
                store.save(self.meanings, layout.meanings, self.corpus.origin)

    def _rank(self, method: str, queries: Queries, depth: int) -> Ranking:
        stored = self.stored[method]
        if isinstance(stored, Hybrid):
            return combined(stored, queries, {part: self._rank(part, queries, depth) for part in stored.parts})
        return answer(stored, queries, depth, self.popularity)

    def _unfilled(self, queries: Queries, depth: int) -> Ranking:
        stored = self.stored[self.method]
        if isinstance(stored, Hybrid):
            return self._rank(self.method, queries, depth)
        return own_ranking(stored, queries, depth, self.popularity)

    def _code(self, name: str) -> str:
        from segue.methods import fitting_class

        stored_class = import_path(type(self.stored[name]))
        code = self.codes.get(name) or fitting_class(name, stored_class, self.settings.get(name))
        return import_path(class_named(code, self.trust))

    @cached_property
    def _interpreter(self) -> Interpreter:
        return Interpreter(self.corpus, self.meanings)

    @cached_property
    def _wording(self) -> Wording:
        return Wording(self.corpus)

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
    results = Path(results).expanduser()
    # Only what was fitted to the full corpus is served.
    version = served.open_version(results, method or MAIN) if fitted_to == FULL else served.Version(Layout(results), "")
    if version.behind:
        log.warning("%s", served.BEHIND.format(method or MAIN))
    return load_version(version, method, fitted_to, [trust] if isinstance(trust, str) else trust)


def load_version(version: served.Version, method: str | None, fitted_to: str, trust: Collection[str]) -> Recommender:
    layout, results = version.layout, version.layout.builder.root
    if not layout.corpus(fitted_to).exists():
        raise InputError(f"{results} holds no corpus; name a saved model, or a folder that the workflow has built")
    corpus, facts = Corpus.load(layout.corpus(fitted_to)), saved.facts_of(layout)
    method = method or facts.get("method", MAIN)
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
        stored[name] = store.load(folder, object, made_from, trust)
        settings[name] = store.read_manifest(folder)["settings"]
        if isinstance(stored[name], Hybrid):
            pending |= set(stored[name].parts) - set(stored)
    columns, codes = facts.get("columns", {}), facts.get("codes", {})
    meanings = None
    if layout.meanings.exists() and store.origin_of(layout.meanings) == corpus.origin:
        meanings = store.load(layout.meanings, Meanings)
    popularity = Popularity.fit(corpus)
    return Recommender(corpus, method, stored, popularity, settings, columns, codes, version, meanings, trust)

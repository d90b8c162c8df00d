"""The two answers about a user's playlist. The command line and the server both ask here, so they cannot differ."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any

import numpy as np
import polars as pl

from segue.app.catalogue import Catalogue
from segue.app.question import Question, described
from segue.app.results import loading
from segue.data import served
from segue.data.layout import FULL
from segue.data.queries import Queries
from segue.errors import InputError
from segue.sources.matching import Matcher, Matches
from segue.titles.understanding import retitled

if TYPE_CHECKING:
    from segue.embeddings.similar import Similar
    from segue.recommender import Recommender

FORMAT = 1
# So many tracks of its continuation stand in for a playlist that the embedding cannot place.
STAND_INS = 25
SYNTHETIC = "These results are synthetic: they come from generated demo data."


@dataclass(frozen=True)
class Answer:
    """`rows` lists tracks or playlists, as `kind` says, and `facts` tells how they came about."""

    kind: str
    rows: pl.DataFrame
    facts: dict[str, Any]

    def document(self) -> dict[str, Any]:
        return {"format": FORMAT, **self.facts, self.kind: self.rows.to_dicts()}


@dataclass(frozen=True)
class Advisor:
    """It answers from one version of the results. Each model is loaded when it is first needed.

    That version is the newest to have the method or, `for_similar`, the playlist index. Threads may share an advisor.
    """

    results: Path
    method: str | None = None
    embedding: str | None = None
    trust: Sequence[str] = ()
    for_similar: bool = False

    @cached_property
    def version(self) -> served.Version:
        return served.open_version(self.results, served.DISCOVERY if self.for_similar else self.method or "main")

    @cached_property
    def catalogue(self) -> Catalogue:
        with loading(self.results):
            return Catalogue.load(self.version.layout.corpus())

    @cached_property
    def matcher(self) -> Matcher:
        return Matcher(self.catalogue.corpus)

    @cached_property
    def recommender(self) -> Recommender:
        from segue.recommender import load_version

        with loading(self.results):
            return load_version(self.version, self.method, FULL, self.trust)

    @cached_property
    def index(self) -> Similar:
        from segue.embeddings import similar

        with loading(self.results):
            return similar.load(self.version.layout.root, self.embedding)

    @property
    def discoverer(self) -> Advisor:
        """The advisor whose version has the playlist index."""
        return self._other_discoverer or self

    @cached_property
    def _other_discoverer(self) -> Advisor | None:
        if self.for_similar or served.DISCOVERY in served.parts_of(self.version.layout):
            return None
        other = replace(self, for_similar=True)
        return other if served.DISCOVERY in served.parts_of(other.version.layout) else None

    def continuation(self, question: Question) -> Answer:
        matches, queries = self._asked(question)
        rules = self.recommender.rules(**question.rules)
        understood = None if rules.literal_titles else self._understood(queries)
        found = self.recommender.suggest(queries, question.n, rules, understood)
        notes = _title_notes(queries, understood)
        if not matches.found and matches.seeds:
            basis = _basis(queries if understood is None else retitled(queries, understood))
            notes.append(f"None of the given tracks is known here, so these {basis}.")
        if len(found) < question.n:
            notes.append(f"There are no more than these {len(found)} to give.")
        rows = self.catalogue.tracks(found["track"].to_numpy()).with_columns(found["score"], found["reason"])
        return self._answer("tracks", rows, question, matches, notes, understood, method=self.recommender.method)

    def similar(self, question: Question) -> Answer:
        if self._other_discoverer:
            return self._other_discoverer.similar(question)
        matches, queries = self._asked(question)
        tracks, notes, understood = queries.seeds.ids, [], None
        if not self.index.vector(tracks).any():
            if question.playlist_id is None and not matches.found and not question.titled:
                raise InputError("none of the given tracks is known here; give others, or a title")
            if (understood := self._understood(queries)) is not None:
                notes, queries = _title_notes(queries, understood), retitled(queries, understood)
            stand_ins = self.recommender.rank(queries, STAND_INS).tracks
            tracks = stand_ins[stand_ins >= 0]
            notes.append("This playlist has no track that is common enough to compare, so its suggestions stand in.")
        playlists, similarities = self.index.nearest(tracks, question.n + len(own := _own_playlists(queries)))
        rows = self.catalogue.playlists(playlists).with_columns(similarity=similarities)
        rows = rows.remove(pl.col("id").is_in(own)).head(question.n)
        return self._answer("playlists", rows, question, matches, notes, understood, embedding=self.index.name)

    def _asked(self, question: Question) -> tuple[Matches, Queries]:
        if question.playlist_id is not None:
            return Matches([], [], [], []), self.catalogue.own_query(question.playlist_id)
        matches = self.matcher.match(question.export)
        return matches, question.queries(matches, self.catalogue.corpus)

    def _understood(self, queries: Queries) -> pl.DataFrame | None:
        return self.recommender.understand(queries.titles) if queries.titled.any() else None

    def _answer(
        self,
        kind: str,
        rows: pl.DataFrame,
        question: Question,
        matches: Matches,
        notes: list[str],
        understood: pl.DataFrame | None,
        **model: str,
    ) -> Answer:
        synthetic = self.catalogue.corpus.origin.synthetic
        rows = rows.with_columns(pl.col(pl.Float32, pl.Float64).cast(pl.Float64).round_sig_figs(6))
        rows = rows.select(pl.Series("rank", np.arange(len(rows)) + 1), pl.all())
        notes = notes + [served.BEHIND.format(*model.values())] * self.version.behind
        understanding = None if understood is None else understood["matched_by", "understood_as"].row(0, named=True)
        titles = {"title": question.title, "understanding": understanding, "export_title": question.export.title}
        facts = {"synthetic": synthetic, "version": self.version.name, **titles, "notes": notes}
        return Answer(kind, rows, model | facts | described(matches, self.catalogue))


def _title_notes(queries: Queries, understood: pl.DataFrame | None) -> list[str]:
    """A title that playlists here have needs no word."""
    if understood is None or (matched_by := understood["matched_by"][0]) == "title":
        return []
    if matched_by == "name":
        return ["The title was understood as the name of an artist, a song or an album."]
    if matched_by:
        titles = ", ".join(f'"{title}"' for title in understood["understood_as"][0])
        return [f"By its {matched_by}, the title was understood as {titles}."]
    basis = "follow from the songs" if len(queries.seeds_and_artists()[0].ids) else "are merely popular ones"
    return [f"The title matches nothing well here, so these {basis}."]


def _basis(queries: Queries) -> str:
    if queries.artist_seeds is not None:
        return "can only follow from their artists" + " and the title" * bool(queries.titled.any())
    return "follow from the title alone" if queries.titled.any() else "are merely popular ones"


def _own_playlists(queries: Queries) -> list[int]:
    return [] if queries.own_playlists is None else queries.own_playlists.tolist()

"""The two answers about a user's playlist. The command line and the server both ask here, so they cannot differ."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any

import numpy as np
import polars as pl

from segue.app.catalogue import Catalogue
from segue.app.question import Question, described
from segue.app.results import loading
from segue.data.layout import Layout
from segue.data.queries import Queries
from segue.data.rows import Floats, Ints
from segue.errors import InputError
from segue.sources.matching import Matcher, Matches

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
    """Each model is loaded when it is first needed. Threads may share an advisor."""

    results: Path
    method: str | None = None
    embedding: str | None = None
    trust: Sequence[str] = ()

    @cached_property
    def catalogue(self) -> Catalogue:
        with loading(self.results):
            return Catalogue.load(Layout(self.results).corpus())

    @cached_property
    def matcher(self) -> Matcher:
        return Matcher(self.catalogue.corpus)

    @cached_property
    def recommender(self) -> "Recommender":
        from segue import recommender

        with loading(self.results):
            return recommender.load(self.results, self.method, trust=self.trust)

    @cached_property
    def index(self) -> "Similar":
        from segue.embeddings import similar

        with loading(self.results):
            return similar.load(self.results, self.embedding)

    def continuation(self, question: Question) -> Answer:
        matches, queries = self._asked(question)
        tracks, scores = self._ranked(queries, question.n)
        notes = []
        if not matches.found and matches.seeds:
            basis = "follow from the title alone" if question.titled else "are merely popular ones"
            notes.append(f"None of the given tracks is known here, so these {basis}.")
        rows = self.catalogue.tracks(tracks).with_columns(score=scores)
        return self._answer("tracks", rows, question, matches, notes, method=self.recommender.method)

    def similar(self, question: Question) -> Answer:
        matches, queries = self._asked(question)
        tracks, notes = queries.seeds.ids, []
        if not self.index.vector(tracks).any():
            if not matches.found and not question.titled:
                raise InputError("none of the given tracks is known here; give others, or a title")
            tracks, _ = self._ranked(queries, STAND_INS)
            notes.append("This playlist has no track that is common enough to compare, so its suggestions stand in.")
        playlists, similarities = self.index.nearest(tracks, question.n)
        rows = self.catalogue.playlists(playlists).with_columns(similarity=similarities)
        return self._answer("playlists", rows, question, matches, notes, embedding=self.index.name)

    def _asked(self, question: Question) -> tuple[Matches, Queries]:
        matches = self.matcher.match(question.export)
        return matches, question.queries(matches, self.catalogue.corpus)

    def _ranked(self, queries: Queries, n: int) -> tuple[Ints, Floats]:
        ranking = self.recommender.rank(queries, n)
        held = ranking.tracks >= 0
        return ranking.tracks[held], ranking.scores[held]

    def _answer(
        self, kind: str, rows: pl.DataFrame, question: Question, matches: Matches, notes: list[str], **model: str
    ) -> Answer:
        synthetic = self.catalogue.corpus.origin.synthetic
        rows = rows.with_columns(pl.col(pl.Float32, pl.Float64).cast(pl.Float64).round_sig_figs(6))
        rows = rows.select(pl.Series("rank", np.arange(len(rows)) + 1), pl.all())
        facts = {"synthetic": synthetic, "title": question.title, "export_title": question.export.title, "notes": notes}
        return Answer(kind, rows, model | facts | described(matches, self.catalogue))

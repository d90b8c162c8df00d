"""Ranking new playlists with a finished results folder."""

from dataclasses import dataclass
from pathlib import Path
from typing import Any

from segue.data import store
from segue.data.corpus import Corpus
from segue.data.queries import Queries
from segue.data.ranking import DEPTH, Ranking
from segue.errors import InputError
from segue.hybrids.fill import filled
from segue.hybrids.hybrid import Hybrid
from segue.models.popularity import Popularity


@dataclass(frozen=True)
class Recommender:
    corpus: Corpus
    method: str
    stored: dict[str, Any]
    popularity: Popularity

    def rank(self, queries: Queries, n: int = DEPTH) -> Ranking:
        """The same tracks, in the same order, as the workflow's submission."""
        return self._rank(self.method, queries, max(n, DEPTH)).head(n)

    def _rank(self, method: str, queries: Queries, depth: int) -> Ranking:
        stored = self.stored[method]
        if isinstance(stored, Hybrid):
            return stored.combine(queries, {part: self._rank(part, queries, depth) for part in stored.parts})
        return filled(stored.rank(queries, depth), queries, self.popularity)


def load(results: Path | str, method: str = "main", fitted_to: str = "full") -> Recommender:
    results = Path(results)
    if not (results / "corpora" / fitted_to).exists():
        raise InputError(f"{results} holds no corpus; run the workflow with its default target, `all`")
    corpus = Corpus.load(results / "corpora" / fitted_to)
    stored, pending = dict[str, Any](), [method]
    while pending:
        name = pending.pop()
        fitted = results / "models" / fitted_to / name
        folder = fitted if fitted.exists() else results / "hybrids" / name
        if not folder.exists():
            built = sorted(path.name for kind in (fitted, folder) for path in kind.parent.glob("[!.]*"))
            raise InputError(f"{name} is not built in {results}, which has {', '.join(built) or 'no method'}")
        if folder == fitted and store.origin_of(folder) != corpus.origin:
            raise InputError(f"{folder} was fitted to another corpus; run the workflow again to rebuild it")
        stored[name] = store.load(folder, object, corpus.origin)
        pending += stored[name].parts if isinstance(stored[name], Hybrid) else []
    return Recommender(corpus, method, stored, Popularity.fit(corpus))

"""What every hybrid offers."""

from collections.abc import Mapping
from typing import Protocol, runtime_checkable

from segue.data.queries import Queries
from segue.data.ranking import Ranking


@runtime_checkable
class Hybrid(Protocol):
    @property
    def parts(self) -> list[str]:
        """The methods whose rankings it combines."""

    def combine(self, queries: Queries, rankings: Mapping[str, Ranking]) -> Ranking:
        """A ranking as deep as those of its parts, which are filled."""

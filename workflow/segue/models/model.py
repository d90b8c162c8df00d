"""What every method offers. A method is a dataclass of arrays, so that `store` can save it."""

from typing import Protocol, runtime_checkable

from segue.data.queries import Queries
from segue.data.ranking import Ranking


@runtime_checkable
class Model(Protocol):
    """Made by a method's static `fit`, which never sees a query. `segue.contract` says how that is called."""

    def rank(self, queries: Queries, n: int) -> Ranking:
        """At most n tracks for each query, none of them a seed. Only the ranker lists cold ones, if they are new."""

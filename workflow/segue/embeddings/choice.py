"""Which embedding serves discovery by default."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Choice:
    """`scores` holds how well each embedding finds the other half of the validation playlists."""

    embedding: str
    scores: dict[str, float]

    @staticmethod
    def of(scores: dict[str, float]) -> Choice:
        return Choice(max(scores, key=scores.__getitem__), scores)

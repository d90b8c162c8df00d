"""The ranker's settings."""

from typing import TYPE_CHECKING, Annotated, Literal

from pydantic import Field

from segue.models.neural import Neural
from segue.ranker.signals import SIGNALS
from segue.settings import MOST_FOLLOWERS, Amount, BaseSettings, Count, Positive, Whole

CORPUS_SIGNALS = [name for name, kind in SIGNALS.items() if not kind.OUTSIDE_DATA]
if TYPE_CHECKING:
    CorpusSignal = str
    OutsideSignal = str
else:
    CorpusSignal = Literal[tuple(CORPUS_SIGNALS)]
    OutsideSignal = Literal[tuple(name for name in SIGNALS if name not in CORPUS_SIGNALS)]


class RankerSettings(BaseSettings):
    signals: Annotated[list[CorpusSignal], Field(min_length=1)] = CORPUS_SIGNALS
    """What the ranker knows of a candidate. Each is a module of segue/ranker/signals."""
    outside_data: list[OutsideSignal] = []
    """Further signals, each of which reads the table of its name. One whose table is not given is left out."""
    neighbours: Count = 1200
    """Playlists that a query's candidates and features come from."""
    candidates: Annotated[int, Field(ge=500)] = 2000
    """Tracks that are scored for each query."""
    queries: Annotated[int, Field(ge=100)] = 40000
    """Queries to train on, if the corpus gives so many."""
    negatives: Annotated[int, Field(ge=16, le=256)] = 256
    """Candidates that are sampled beside a training query's hidden tracks. The two together are at most 256."""
    fewest_playlists: Annotated[int, Field(ge=20)] = 300
    """With fewer playlists to train on, the candidates are ranked by a fixed blend."""
    networks: Whole = 2
    """Networks that the signal `neural` averages; 0 leaves it out. Each lacks a part of the training playlists."""
    most_followers: Whole | None = None
    """Playlists with more followers are unlike users' own, and count for less. Unset: samples.most_followers."""
    units: Annotated[int, Field(ge=2)] = 96
    """The width of the scorer."""
    epochs: Count = 6
    """Passes over the training queries."""
    learning_rate: Positive = 0.005
    """The largest step size."""
    weight_decay: Amount = 0.05
    """AdamW's weight decay."""
    artist_bonus: Amount = 0.075
    """Lifts the best track of each likely artist; 0 ranks by a track's own probability."""
    new_release_bonus: Amount = 0.08
    """Lifts a track that no playlist holds yet, by at most this share of the best track's probability."""
    seed: Whole = 0
    """Seeds the fit."""
    neural: Neural.Settings = Neural.Settings()
    """Each network of the signal `neural`, with the settings of that method."""

    @property
    def follower_limit(self) -> int:
        return MOST_FOLLOWERS if self.most_followers is None else self.most_followers

    @property
    def network_count(self) -> int:
        return self.networks if "neural" in self.signals else 0

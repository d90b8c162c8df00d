"""The settings of an evaluation: how the samples are made, and what is measured on them."""

import datetime as dt
import re
from collections.abc import Collection
from typing import Annotated, Any, Literal, Self

from pydantic import Field, field_validator, model_validator

from segue.settings import MOST_FOLLOWERS, BaseSettings, Count, Whole

LONGEST_LIST = 500
MOST_SHARE = 0.25
AT_CUTOFF = ("recall", "precision", "ndcg", "map", "mrr", "hit_rate")
# These depend only on where the hits stand, which is all that tuning sees.
WHOLE_LIST = ("ndcg", "r_precision", "clicks")
OUTSIDE_TABLES = {"audio features", "artist genres"}


class Samples(BaseSettings):
    protocol: Literal["challenge", "last", "time", "own"] = "challenge"
    """What is hidden: parts of playlists as in the RecSys Challenge, each test playlist's last tracks, all that was
    added from a date on, or your own answers. See docs/evaluation.md."""
    last_tracks: Count = 5
    """Under `last`: the tracks hidden at a playlist's end, up to half of it."""
    date: str | None = None
    """Under `time`: the first day or moment of the test, such as 2024-03-01, in UTC unless it names a zone.
    Unset: the newest tenth of the entries is the test."""
    queries: str | None = None
    """A table of your own partial playlists to test on. With `answers`, it chooses the protocol `own`."""
    answers: str | None = None
    """A table of the tracks that are right for each of those playlists."""
    per_category: Count = 1000
    """Playlists of each of the challenge's ten categories in LARGE1 and in LARGE2. SMALL has a tenth.
    The other protocols draw up to ten times this number."""
    largest_share: Annotated[float, Field(gt=0, le=MOST_SHARE)] = 0.05
    """The most of the corpus that each of the two may take out of training."""
    most_followers: Whole = MOST_FOLLOWERS
    """Playlists with more followers are unlike users' queries, and only serve for training."""
    seed: Whole = 0
    """Seeds the draw and the masks."""

    @model_validator(mode="before")
    @classmethod
    def _choose_own(cls, values: Any) -> Any:
        if isinstance(values, dict) and values.get("queries") and values.get("protocol") in (None, "challenge"):
            return values | {"protocol": "own"}
        return values

    @model_validator(mode="after")
    def _check_protocol(self) -> Self:
        if bool(self.queries) != bool(self.answers) or bool(self.queries) != (self.protocol == "own"):
            raise ValueError("queries and answers go together, and with no protocol but own")
        if self.date and self.protocol != "time":
            raise ValueError("a date needs the protocol time")
        return self

    @field_validator("date", mode="before")
    @classmethod
    def _read_date(cls, value: Any) -> str | None:
        try:
            moment = None if value is None else dt.datetime.fromisoformat(str(value))
        except ValueError:
            raise ValueError(f"{value} is no date such as 2024-03-01 or 2024-03-01T18:00") from None
        return moment.replace(tzinfo=moment.tzinfo or dt.UTC).isoformat() if moment else None


class Metrics(BaseSettings):
    cutoffs: list[Annotated[int, Field(ge=1, le=LONGEST_LIST)]] = [10, 20]
    """Recall, precision, NDCG, MAP, MRR and hit rate are measured on so many of each list's first tracks."""
    measure: str = "ndcg"
    """What tuning seeks and the report's headline shows: ndcg (of all 500 tracks), r_precision, clicks, or one of
    recall, precision, ndcg, map, mrr and hit_rate with a cut-off, such as recall@20."""

    @field_validator("measure")
    @classmethod
    def _check_measure(cls, name: str) -> str:
        name = name.lower()
        at_cutoff = re.fullmatch(rf"(?:{'|'.join(AT_CUTOFF)})@([1-9][0-9]*)", name)
        if name not in WHOLE_LIST and not (at_cutoff and int(at_cutoff[1]) <= LONGEST_LIST):
            raise ValueError(
                f"{name} is not one of {', '.join(WHOLE_LIST)}, nor one of {', '.join(AT_CUTOFF)} "
                f"with a cut-off up to {LONGEST_LIST}, such as recall@20"
            )
        return name

    @property
    def higher_is_better(self) -> bool:
        return self.measure != "clicks"

    @property
    def every_cutoff(self) -> list[int]:
        """The measure's among them."""
        return sorted({*self.cutoffs, *map(int, self.measure.split("@")[1:])})


def usable_inputs(inputs_have: Collection[str], protocol: str) -> set[str]:
    """Outside tables have no dates, so nothing shows that they were known before the date of `time`."""
    return set(inputs_have) - (OUTSIDE_TABLES if protocol == "time" else set())

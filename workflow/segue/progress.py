"""Progress bars, which appear only once the work has proved long."""

from collections.abc import Iterable
from typing import TypeVar

from tqdm import tqdm

Step = TypeVar("Step")

QUIET_SECONDS = 10


def progress(steps: Iterable[Step], what: str, total: int | None = None) -> Iterable[Step]:
    return tqdm(steps, what, total, delay=QUIET_SECONDS, mininterval=QUIET_SECONDS)

"""Progress bars, which appear only once the work has proved long."""

from collections.abc import Iterable

from tqdm import tqdm

QUIET_SECONDS = 10


def progress[Step](steps: Iterable[Step], what: str | None, total: int | None = None) -> Iterable[Step]:
    """Without a name there is no bar, as for a part of some longer work."""
    return tqdm(steps, what, total, delay=QUIET_SECONDS, mininterval=QUIET_SECONDS) if what else steps

"""Working through a crawl's tasks: threads fetch, and this one saves."""

import logging
import sys
import time
from abc import ABC, abstractmethod
from collections.abc import Iterator
from concurrent.futures import FIRST_COMPLETED, Future, ThreadPoolExecutor, wait
from contextlib import contextmanager
from itertools import islice
from typing import Any, NamedTuple

from tqdm import tqdm

from segue.errors import InputError
from segue.sources.spotify.checkpoint import DONE, FAILED, PARKED, PENDING, Checkpoint
from segue.sources.spotify.transport import Failure, Halted, Refusal, Transport

log = logging.getLogger(__name__)

MOST_FAILURES_IN_A_ROW = 30


class Closed(InputError):
    """The service does not give this app what the stage is for."""


class Stage(ABC):
    """One kind of request. Only `fetch` runs on other threads."""

    kind: str
    batch = 1

    def __init__(self, crawl: Checkpoint) -> None:
        self.crawl = crawl

    @abstractmethod
    def fetch(self, keys: list[str], start: int) -> Any: ...

    @abstractmethod
    def save(self, keys: list[str], start: int, reply: Any) -> None:
        """Store the reply, and mark or advance the tasks."""

    @abstractmethod
    def refused(self, keys: list[str], refusal: Refusal) -> None:
        """Deal with a 403 or a 404."""


class Task(NamedTuple):
    stage: Stage
    keys: list[str]
    start: int


class Run:
    """Asks for all that is pending, an earlier stage's tasks first.

    A place in flight is given anew only when its reply is on disk, so a kill loses at most `concurrency` replies.
    """

    def __init__(self, crawl: Checkpoint, transport: Transport, *stages: Stage) -> None:
        self.crawl, self.transport, self.stages = crawl, transport, stages
        self.in_flight: dict[Future[Any], Task] = {}
        self.stop: Exception | None = None
        self.answered = self.failures = 0
        self.last_failure = ""

    def finish(self) -> None:
        self._reopen()
        self.transport.halt.clear()
        with self._progress() as bar, ThreadPoolExecutor(self.transport.settings.concurrency) as pool:
            try:
                while self._refill(pool):
                    done, _ = wait(self.in_flight, timeout=1, return_when=FIRST_COMPLETED)
                    with self.crawl.db:
                        for future in done:
                            self._settle(self.in_flight.pop(future), future)
                    if not bar.disable and time.time() - bar.last_print_t > bar.mininterval:
                        self._show(bar)
            finally:
                self.transport.halt.set()
        if self.stop and not isinstance(self.stop, Halted):
            raise self.stop
        if self.failures and not self.answered:
            raise self._outage()
        if self.last_failure:
            log.warning("some requests failed (the last with %s); the next run tries them again", self.last_failure)

    def _reopen(self) -> None:
        with self.crawl.db:
            for stage in self.stages:
                skipped = self.crawl.states(stage.kind).keys() - {PENDING, DONE, PARKED}
                self.crawl.reopen(stage.kind, skipped if self.transport.settings.retry_skipped else [FAILED])

    def _refill(self, pool: ThreadPoolExecutor) -> bool:
        for stage in () if self.stop else self.stages:
            free = self.transport.settings.concurrency - len(self.in_flight)
            busy = {key for task in self.in_flight.values() if task.stage is stage for key in task.keys}
            pending = self.crawl.pending(stage.kind, len(busy) + free * stage.batch) if free else []
            waiting = (row for row in pending if row[0] not in busy)
            for _ in range(free):
                if rows := list(islice(waiting, stage.batch)):
                    task = Task(stage, [key for key, _ in rows], rows[0][1])
                    self.in_flight[pool.submit(stage.fetch, task.keys, task.start)] = task
        return bool(self.in_flight)

    def _settle(self, task: Task, future: Future[Any]) -> None:
        error = future.exception()
        try:
            if error is None:
                self.answered, self.failures = self.answered + 1, 0
                task.stage.save(task.keys, task.start, future.result())
            elif isinstance(error, Refusal) and error.status in (403, 404):
                task.stage.refused(task.keys, error)
            elif isinstance(error, Refusal | Failure):
                self._fail(task, error)
            else:
                raise error
        except Halted as halted:
            self.stop = self.stop or halted
        except InputError as stop:
            # The replies that are still on their way are saved first.
            self.stop = self.stop if isinstance(self.stop, InputError) else stop
            self.transport.halt.set()

    def _fail(self, task: Task, error: Exception) -> None:
        log.info("%s %s failed: %s", task.stage.kind, task.keys[0], error)
        self.crawl.mark(task.stage.kind, task.keys, FAILED)
        self.failures, self.last_failure = self.failures + 1, str(error)
        if self.failures >= MOST_FAILURES_IN_A_ROW:
            raise self._outage()

    def _outage(self) -> InputError:
        return InputError(
            f"requests keep failing, the last with {self.last_failure}. All that was fetched is saved; "
            "check the network and crawl.urls, then run the same command again"
        )

    @contextmanager
    def _progress(self) -> Iterator[Any]:
        with tqdm(desc=self.stages[0].kind, mininterval=2 if sys.stderr.isatty() else 60, miniters=0, delay=2) as bar:
            states = self.crawl.states(self.stages[0].kind)
            bar.n = bar.initial = bar.last_print_n = sum(states.values()) - states.get(PENDING, 0)
            yield bar
            if not bar.disable:
                self._show(bar)

    def _show(self, bar: Any) -> None:
        states = self.crawl.states(self.stages[0].kind)
        bar.total = sum(states.values())
        bar.set_postfix(requests=self.transport.sent, refresh=False)
        bar.update(bar.total - states.get(PENDING, 0) - bar.n)

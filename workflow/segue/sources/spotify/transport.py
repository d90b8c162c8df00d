"""Sending one request politely: the rate, the budget, Retry-After and bounded retries."""

import logging
import random
import threading
import time
from collections.abc import Callable
from datetime import UTC, datetime, timedelta
from typing import Any

import msgspec
import requests

from segue.errors import InputError
from segue.sources.spotify.settings import Settings

log = logging.getLogger(__name__)

LONGEST_BACKOFF = 60
YEAR = 365 * 86400


class Halted(Exception):
    """The run is ending, so the request was not sent."""


class Failure(Exception):
    """A request that got no usable reply. A later run may get one."""


class Refusal(Exception):
    """An HTTP error."""

    def __init__(self, response: requests.Response) -> None:
        try:
            error = response.json().get("error")
        except ValueError, AttributeError:
            # Spotify refuses an app that is not set up in bare text. A page of HTML is a proxy's, and says no more.
            error = None if response.text.lstrip().startswith("<") else response.text.strip()
        details = error if isinstance(error, dict) else {"message": error}
        self.status = response.status_code
        self.message = str(details.get("message") or response.reason)[:200]
        self.quota = details.get("reason") == "QUOTA_EXCEEDED"
        retry_after = response.headers.get("Retry-After", "")
        self.wait = min(int(retry_after), YEAR) if retry_after.isdecimal() else None
        super().__init__(f"{self.status} {self.message!r}")


def session() -> requests.Session:
    """A session that raises `Refusal` past spotipy, which would retry by itself or lose the details."""

    def refuse(response: requests.Response, **_: object) -> None:
        if not response.ok:
            raise Refusal(response)

    made = requests.Session()
    made.hooks["response"].append(refuse)
    return made


class Transport:
    """Shared by all threads of a run, so that a wait asked of one holds for all."""

    def __init__(self, settings: Settings) -> None:
        self.settings = settings
        self.sent = 0
        self.over_budget = False
        self.halt = threading.Event()
        self._lock = threading.Lock()
        self._next_slot = self._held_until = 0.0

    def send[Reply](self, request: Callable[[], Any], shape: type[Reply]) -> Reply:
        """The reply to `request` as a `shape`. A `Refusal` that no retry can mend is the caller's to judge."""
        faults = 0
        while True:
            self._take_turn()
            try:
                return msgspec.convert(request(), shape)
            except Refusal as refusal:
                if refusal.status not in (401, 408, 429) and refusal.status < 500:
                    raise
                self._obey(refusal, faults)
                if refusal.status == 429 and refusal.wait:
                    continue
                fault = str(refusal)
            except requests.RequestException as error:
                fault = f"no reply ({type(error).__name__})"
            except msgspec.ValidationError as error:
                fault = f"an unexpected reply ({error})"
            log.debug("attempt %d: %s", faults + 1, fault)
            if faults + 1 == self.settings.attempts:
                raise Failure(fault)
            self.halt.wait(self._backoff(faults))
            faults += 1

    def _backoff(self, faults: int) -> float:
        return min(self.settings.backoff_seconds * 2**faults, LONGEST_BACKOFF) * random.uniform(0.5, 1)

    def _obey(self, refusal: Refusal, faults: int) -> None:
        if refusal.quota or (refusal.wait or 0) > self.settings.longest_wait_seconds:
            when = "in some hours (the service did not say when)"
            if refusal.wait is not None:
                moment = (datetime.now(UTC) + timedelta(seconds=refusal.wait + 60)).astimezone()
                when = f"after {moment:%Y-%m-%d %H:%M %Z} (in {refusal.wait / 3600:.1f} hours)"
            cause = "the app's quota is used up" if refusal.quota else f"the service asks for a long wait ({refusal})"
            raise InputError(f"{cause}. All that was fetched is saved; run the same command again {when}")
        if refusal.status == 429 or refusal.wait:
            wait = refusal.wait or self._backoff(faults)
            log.info("%s: all requests wait %.1f s", refusal, wait)
            with self._lock:
                self._held_until = max(self._held_until, time.monotonic() + wait)

    def _take_turn(self) -> None:
        rate, budget = self.settings.requests_per_second, self.settings.max_requests
        while not self.halt.is_set():
            with self._lock:
                if budget and self.sent >= budget:
                    self.over_budget = True
                    break
                now = time.monotonic()
                wait = max(self._next_slot, self._held_until) - now
                if wait <= 0:
                    self._next_slot = now + (1 / rate if rate else 0)
                    self.sent += 1
                    return
            self.halt.wait(wait)
        raise Halted

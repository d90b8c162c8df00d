"""The advisor that a server asks. When the results change, a new one is made ready beside it and takes over."""

import time
from dataclasses import fields, is_dataclass, replace
from mmap import PAGESIZE
from threading import Thread

import numpy as np

from segue.app.advisor import Advisor
from segue.app.formats import tell
from segue.app.question import Question
from segue.data import served
from segue.errors import InputError
from segue.sources.exports import Export, Wanted

POLL_SECONDS = 0.5
RETRY_SECONDS = 30
# These match nothing, so every way to understand a title is tried.
UNKNOWN_TITLES = ["xqzvkjw wpfqzx", "쀍뚫쀍 쿻", "unheard songs of 1234"]


class Live:
    """It `is_stale` while there are newer results that it cannot load."""

    def __init__(self, advisor: Advisor) -> None:
        self.advisor, self.is_stale = advisor, False
        self._state = served.state(advisor.results)

    def start(self) -> None:
        _warm_up(self.advisor)
        Thread(target=self._follow, name="follow results", daemon=True).start()

    def take_up_news(self) -> None:
        try:
            state = served.state(self.advisor.results)
            if state != self._state:
                fresh = replace(self.advisor)
                _warm_up(fresh)
                # Only the versions of a results folder are safe from being replaced while they load.
                if served.listed(fresh.results) or served.state(fresh.results) == state:
                    self.advisor, self._state = fresh, state
                    tell(f"now serving version {fresh.version.name}")
            self.is_stale = False
        except Exception as error:  # Whatever is wrong with the new results, the old ones still answer.
            self.is_stale = True
            tell(f"still serving version {self.advisor.version.name}, as the new results do not load: {error}")

    def _follow(self) -> None:
        while True:
            time.sleep(RETRY_SECONDS if self.is_stale else POLL_SECONDS)
            self.take_up_news()


def _warm_up(advisor: Advisor) -> None:
    """Answer once in every way, so that no visitor waits for a model to load or compile."""
    catalogue = advisor.catalogue
    uri, name, artist, _ = catalogue.tracks(np.argmax(catalogue.corpus.track_counts, keepdims=True)).row(0)
    question = Question(Export(None, [Wanted(1, "", uri), Wanted(2, "", None, artist, name)], []), 1, "warm up")
    advisor.continuation(replace(question, rules={"exclude": []}))
    _page_in(advisor.recommender.stored)
    advisor.recommender.understand(UNKNOWN_TITLES)
    catalogue.track_search.find("warm", 1)
    catalogue.playlist_search.find("warm", 1)
    try:
        advisor.similar(question)
    except InputError as error:
        if advisor.embedding:
            raise
        tell(f"serving without similar playlists: {error}")


def _page_in(value: object) -> None:
    """Read each page of a model's mapped arrays, or the first hundreds of answers would each wait for thousands."""
    if isinstance(value, np.ndarray):
        value.ravel("K")[:: max(1, PAGESIZE // value.itemsize)].copy()
    elif is_dataclass(value):
        _page_in([getattr(value, field.name) for field in fields(value)])
    elif isinstance(value, dict):
        _page_in(list(value.values()))
    elif isinstance(value, list | tuple):
        for part in value:
            _page_in(part)

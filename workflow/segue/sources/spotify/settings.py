"""The `crawl` block of the config. config/crawl.yaml holds the defaults and explains each."""

from typing import Any
from urllib.parse import urlsplit

import msgspec


class Urls(msgspec.Struct, frozen=True):
    api: str
    token: str
    authorize: str
    reccobeats: str


class Settings(msgspec.Struct, frozen=True):
    playlists_per_term: int
    with_genres: bool
    features_from: str
    retry_skipped: bool
    concurrency: int
    requests_per_second: float
    max_requests: int
    attempts: int
    backoff_seconds: float
    longest_wait_seconds: float
    timeout_seconds: float
    login_file: str | None
    redirect_uri: str
    urls: Urls

    @staticmethod
    def of(block: dict[str, Any]) -> "Settings":
        return msgspec.convert(block, Settings)


def is_stand_in(url: str) -> bool:
    """Whatever a server on this machine answers counts as synthetic."""
    return urlsplit(url).hostname in ("127.0.0.1", "::1", "localhost")

"""The `crawl` block of the config."""

from typing import Annotated, Any, Literal
from urllib.parse import urlsplit

from pydantic import Field

from segue.settings import Amount, BaseSettings, Positive, Whole

# Credentials travel in plain text only within this machine.
Url = Annotated[str, Field(pattern=r"^(https://[^/@]+|http://127\.0\.0\.1(:\d+)?)/")]


class Urls(BaseSettings):
    api: Url = "https://api.spotify.com/v1/"
    """Spotify's Web API."""
    token: Url = "https://accounts.spotify.com/api/token"
    """Where credentials are exchanged for a token."""
    authorize: Url = "https://accounts.spotify.com/authorize"
    """Where a user logs in."""
    reccobeats: Url = "https://api.reccobeats.com/v1/"
    """ReccoBeats's API."""


class Settings(BaseSettings):
    terms: str | None = None
    """A saved everynoise page, or one term a line. Unset: resources/genre_terms.txt."""
    playlists_per_term: Annotated[int, Field(ge=1, le=1000)] = 100
    """Search hits to follow. Raising it extends a finished crawl."""
    with_genres: bool = True
    """Whether crawl_playlists goes on to the genres of the artists that it found."""
    features_from: Literal["reccobeats", "spotify"] = "reccobeats"
    """The source of audio features. Spotify serves only an app that is still allowed."""
    retry_skipped: bool = False
    """Ask again for what was refused, not found or without genres."""
    concurrency: Annotated[int, Field(ge=1, le=64)] = 16
    """Requests in flight."""
    requests_per_second: Amount = 5.0
    """0 is no limit."""
    max_requests: Whole = 0
    """Stop this run after so many requests; 0 is no limit."""
    attempts: Annotated[int, Field(ge=1, le=100)] = 8
    """Attempts at one request, before it is left for the next run."""
    backoff_seconds: Amount = 1.0
    """The first wait after a fault. It doubles, up to a minute."""
    longest_wait_seconds: Amount = 600.0
    """A longer Retry-After ends the run."""
    timeout_seconds: Positive = 30.0
    """How long one request may take."""
    login_file: str | None = None
    """Where crawl_login keeps a user's login. Unset: your own state folder."""
    redirect_uri: Url = "http://127.0.0.1:8888/callback"
    """As registered for the app."""
    urls: Urls = Urls()
    """The services' addresses: https, or http on 127.0.0.1."""

    @staticmethod
    def of(block: dict[str, Any]) -> Settings:
        return Settings.model_validate(block)


def is_stand_in(url: str) -> bool:
    """Whatever a server on this machine answers counts as synthetic."""
    return urlsplit(url).hostname in ("127.0.0.1", "::1", "localhost")

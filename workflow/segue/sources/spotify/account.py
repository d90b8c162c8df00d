"""The app's credentials, a user's login, and the tokens that they buy."""

import json
import logging
import os
import secrets
import tempfile
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import platformdirs
import requests
from spotipy import MemoryCacheHandler, SpotifyClientCredentials, SpotifyOAuth, SpotifyOauthError

from segue.errors import InputError
from segue.sources.spotify.settings import Settings
from segue.sources.spotify.transport import Refusal, session

# spotipy's debug messages hold the secret and the tokens.
logging.getLogger("spotipy").setLevel(logging.INFO)

VARIABLES = ("SPOTIPY_CLIENT_ID", "SPOTIPY_CLIENT_SECRET")
SCOPE = "playlist-read-private"
LOGIN_FORMAT = 1


class Account:
    """Hands all threads one access token: the user's if one has logged in, or else the app's."""

    def __init__(self, settings: Settings) -> None:
        client_id, secret = map(_credential, VARIABLES)
        default = platformdirs.user_state_path("segue") / f"spotify-login-{client_id}.json"
        self.login_file = Path(settings.login_file).expanduser() if settings.login_file else default
        common = {"requests_session": session(), "requests_timeout": settings.timeout_seconds}
        self._app = SpotifyClientCredentials(client_id, secret, cache_handler=MemoryCacheHandler(), **common)
        self._user = SpotifyOAuth(
            client_id, secret, settings.redirect_uri, scope=SCOPE, cache_handler=MemoryCacheHandler(), **common
        )
        self._app.OAUTH_TOKEN_URL = self._user.OAUTH_TOKEN_URL = settings.urls.token
        self._user.OAUTH_AUTHORIZE_URL = settings.urls.authorize
        self._lock = threading.Lock()
        self._token: dict[str, Any] | None = None

    def token(self) -> str:
        with self._lock:
            if self._token is None or self._app.is_token_expired(self._token):
                with _explained():
                    self._token = self._renewed()
            return self._token["access_token"]

    def discard(self, token: str) -> None:
        """Forget a token that was refused, unless another thread has replaced it already."""
        with self._lock:
            if self._token and self._token["access_token"] == token:
                self._token = None

    def log_in(self, visit: Callable[[str], str]) -> None:
        """`visit` has the user open an address in any browser, and returns the one where they ended up."""
        state = secrets.token_urlsafe(16)
        try:
            returned, code = self._user.parse_auth_response_url(visit(self._user.get_authorize_url(state)).strip())
        except SpotifyOauthError as error:
            raise InputError(f"Spotify did not grant the login ({error.error!r}); run crawl_login again") from None
        if returned != state or not code:
            raise InputError("that is not the whole address that this login ended on; run crawl_login again")
        try:
            with _explained():
                self._user.get_access_token(code, as_dict=False, check_cache=False)
        except (Refusal, requests.RequestException) as error:
            raise InputError(f"Spotify's token service failed ({error}); run crawl_login again") from None
        self._save_login(self._user.cache_handler.get_cached_token()["refresh_token"])

    def _renewed(self) -> dict[str, Any]:
        if not self.login_file.exists():
            self._app.get_access_token(as_dict=False, check_cache=False)
            return self._app.cache_handler.get_cached_token()
        refresh_token = self._load_login()
        token = self._user.refresh_access_token(refresh_token)
        if token["refresh_token"] != refresh_token:
            self._save_login(token["refresh_token"])
        return token

    def _load_login(self) -> str:
        try:
            login = json.loads(self.login_file.read_bytes())
            if login["format"] == LOGIN_FORMAT:
                return login["refresh_token"]
        except ValueError, KeyError, TypeError:
            pass
        raise InputError(f"{self.login_file} is not a login of format {LOGIN_FORMAT}; run the target crawl_login")

    def _save_login(self, refresh_token: str) -> None:
        self.login_file.parent.mkdir(parents=True, exist_ok=True)
        # A temporary file can be read by its owner alone.
        with tempfile.NamedTemporaryFile("w", dir=self.login_file.parent, delete=False) as draft:
            json.dump({"format": LOGIN_FORMAT, "refresh_token": refresh_token}, draft)
        Path(draft.name).replace(self.login_file)


def _credential(variable: str) -> str:
    value = os.environ.get(variable, "").strip()
    if not value or not value.isascii():
        raise InputError(
            f"{variable} {'holds a character that no credential has' if value else 'is not set'}; "
            f"export {' and '.join(VARIABLES)} as your app's page on developer.spotify.com shows them"
        )
    return value


@contextmanager
def _explained() -> Iterator[None]:
    try:
        yield
    except Refusal as refusal:
        if refusal.status == 429 or refusal.status >= 500:
            raise
        if refusal.message == "invalid_grant":
            raise InputError("the login has expired or was withdrawn; run the target crawl_login again") from None
        raise InputError(
            f"Spotify refused the app's credentials ({refusal}); compare {' and '.join(VARIABLES)} "
            "with your app's page on developer.spotify.com"
        ) from None

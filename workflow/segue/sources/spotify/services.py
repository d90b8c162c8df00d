"""The endpoints of Spotify and ReccoBeats that the crawls use. Any thread may call them."""

import threading
from collections.abc import Callable, Sequence
from typing import Any
from urllib.parse import urlsplit

import spotipy

from segue.errors import InputError
from segue.sources.spotify import replies
from segue.sources.spotify.account import Account
from segue.sources.spotify.replies import Artist, Features
from segue.sources.spotify.transport import Refusal, Transport, session

HITS_PER_PAGE = 10
ENTRIES_PER_PAGE = 50
ARTISTS_PER_BATCH = 50

# Refusals that concern the whole app, by a part of their message.
ADVICE = {
    "user authentication required": "run the target crawl_login, then this one again",
    "premium subscription required": "the app's owner needs a Premium subscription",
    **dict.fromkeys(
        ["may not be registered", "not registered"],
        "add the user who logged in to the app's users on developer.spotify.com",
    ),
}


class Spotify:
    name = "spotify"
    features_per_batch = 100

    def __init__(self, transport: Transport) -> None:
        self.transport = transport
        self.url = transport.settings.urls.api.rstrip("/") + "/"
        self._account = Account(transport.settings)
        self._thread = threading.local()

    def search(self, term: str, start: int, most: int) -> replies.Hits:
        limit = min(most, HITS_PER_PAGE)
        return self._ask(lambda api: api.search(term, limit, start, "playlist"), replies.Search).playlists

    def entries(self, playlist: str, start: int) -> replies.Page:
        return self._ask(lambda api: api.playlist_items(playlist, limit=ENTRIES_PER_PAGE, offset=start), replies.Page)

    def artists(self, ids: Sequence[str]) -> dict[str, Artist | None]:
        if len(ids) == 1:
            return {ids[0]: self._ask(lambda api: api.artist(ids[0]), Artist)}
        return dict(zip(ids, self._ask(lambda api: api.artists(ids), replies.Artists).artists, strict=False))

    def features(self, ids: Sequence[str]) -> dict[str, Features]:
        # spotipy's own method crashes on a reply that is not JSON.
        reply = self._ask(lambda api: api._get("audio-features/", ids=",".join(ids)), replies.SpotifyFeatures)
        return {found.id: found for found in reply.audio_features if found and found.id}

    def _ask[Reply](self, call: Callable[[spotipy.Spotify], Any], shape: type[Reply]) -> Reply:
        if not hasattr(self._thread, "api"):
            timeout = self.transport.settings.timeout_seconds
            self._thread.api = spotipy.Spotify(requests_session=session(), requests_timeout=timeout)
            self._thread.api.prefix = self.url

        def request() -> Any:
            token = self._account.token()
            self._thread.api.set_auth(token)
            try:
                return call(self._thread.api)
            except Refusal as refusal:
                for sign, advice in ADVICE.items():
                    if sign in refusal.message.lower():
                        raise InputError(f"Spotify answers {refusal}: {advice}") from None
                if refusal.status == 401:
                    self._account.discard(token)
                raise

        return self.transport.send(request, shape)


class ReccoBeats:
    name = "reccobeats"
    features_per_batch = 40

    def __init__(self, transport: Transport) -> None:
        self.transport = transport
        self.url = transport.settings.urls.reccobeats.rstrip("/") + "/"
        self._thread = threading.local()

    def features(self, ids: Sequence[str]) -> dict[str, Features]:
        if not hasattr(self._thread, "session"):
            self._thread.session = session()

        def request() -> Any:
            timeout = self.transport.settings.timeout_seconds
            return self._thread.session.get(f"{self.url}audio-features?ids={','.join(ids)}", timeout=timeout).json()

        reply = self.transport.send(request, replies.ReccoBeatsFeatures)
        # Its `id` is its own; Spotify's ends the link.
        return {urlsplit(found.href).path.rpartition("/")[2]: found for found in reply.content if found and found.href}

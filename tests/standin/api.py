"""What Spotify and ReccoBeats answer, with their limits and errors, for three kinds of app.

personal:   other users' playlists and batches of artists; no audio features
restricted: neither of those, and artists have no genres
legacy:     everything
"""

import base64
import itertools
import re
from dataclasses import dataclass, field
from typing import Any, NamedTuple
from urllib.parse import urlencode

from tests.standin.catalogue import Catalogue, id_of, named

CLIENT_ID, SECRET = "standin-client", "hush-app-secret"
BASIC = base64.b64encode(f"{CLIENT_ID}:{SECRET}".encode()).decode()
# Every token starts so, which lets a test search for them.
TOKEN = "hush-token"
ENVIRONMENT = {"SPOTIPY_CLIENT_ID": CLIENT_ID, "SPOTIPY_CLIENT_SECRET": SECRET, "no_proxy": "127.0.0.1"}


class Answer(NamedTuple):
    status: int
    body: Any = b""
    headers: tuple = ()


def error(status, message, retry_after=None, **more):
    headers = () if retry_after is None else (("Retry-After", str(retry_after)),)
    return Answer(status, {"error": {"status": status, "message": message, **more}}, headers)


def bare_refusal(text):
    """How Spotify refuses an app whose owner has no Premium, or a user who is not on its list."""
    return Answer(403, text.encode())


def page(items, total, offset, limit, url):
    following = f"{url}?offset={offset + limit}&limit={limit}" if offset + limit < total else None
    return {"href": url, "items": items, "limit": limit, "next": following, "offset": offset, "total": total}


@dataclass
class Api:
    catalogue: Catalogue
    profile: str
    url: str
    needs_login: bool = False
    # Units left; a batch costs one for each id.
    quota: float = float("inf")
    token_seconds: int = 3600
    access_tokens: dict = field(default_factory=dict)
    refresh_tokens: set = field(default_factory=set)
    serial: Any = field(default_factory=itertools.count)

    def authorize(self, query):
        if not query["redirect_uri"].startswith("http://127.0.0.1:") or query["client_id"] != CLIENT_ID:
            return Answer(400, b"INVALID_CLIENT")
        back = urlencode({"code": f"{TOKEN}-code", "state": query["state"]})
        return Answer(302, headers=(("Location", f"{query['redirect_uri']}?{back}"),))

    def token(self, form, authorization):
        if authorization != f"Basic {BASIC}":
            return Answer(400, {"error": "invalid_client", "error_description": "Invalid client secret"})
        grant, token = form["grant_type"], f"{TOKEN}-{next(self.serial)}"
        reply = {"access_token": token, "token_type": "Bearer", "expires_in": self.token_seconds}
        if grant == "authorization_code" and form["code"] == f"{TOKEN}-code":
            reply["refresh_token"] = f"{token}-refresh"
            self.refresh_tokens.add(reply["refresh_token"])
        elif grant != "client_credentials" and form.get("refresh_token") not in self.refresh_tokens:
            return Answer(400, {"error": "invalid_grant"})
        self.access_tokens[f"Bearer {token}"] = "app" if grant == "client_credentials" else "user"
        return Answer(200, reply)

    def get(self, path, query, authorization):
        ids = [int(key) for key in query["ids"].split(",")] if "ids" in query else []
        if path == "/reccobeats/audio-features":
            return self._reccobeats(ids)
        if (holder := self.access_tokens.get(authorization)) is None:
            return error(401, "The access token expired")
        if self.quota <= 0:
            return error(429, "Too many requests", 48925, reason="QUOTA_EXCEEDED")
        self.quota -= max(len(ids), 1)
        offset = int(query.get("offset", 0))
        if path == "/v1/search":
            return self._search(query["q"], offset, int(query.get("limit", 5)))
        if match := re.fullmatch(r"/v1/playlists/(\d+)/items", path):
            return self._items(int(match[1]), offset, int(query.get("limit", 20)), holder)
        if match := re.fullmatch(r"/v1/artists/(\d+)", path):
            return Answer(200, self._artist(int(match[1])))
        if path == "/v1/artists/":
            return self._batch(ids, 50, self.profile != "restricted", "artists", self._artist)
        if path == "/v1/audio-features/":
            return self._batch(ids, 100, self.profile == "legacy", "audio_features", self._features)
        return error(404, "Resource not found")

    def _search(self, term, offset, limit):
        if not 1 <= limit <= 10:
            return error(400, "Invalid limit")
        if offset + limit > 1000:
            return error(400, "Limit + Offset exceeds maximum of 1000")
        hits = self.catalogue.hits(term)
        items = [
            None if hit is None else named("playlist", hit) | {"name": self.catalogue.title(hit)}
            for hit in hits[offset : offset + limit]
        ]
        return Answer(200, {"playlists": page(items, len(hits), offset, limit, f"{self.url}/v1/search") | {"total": 1}})

    def _items(self, playlist, offset, limit, holder):
        if not 1 <= limit <= 50:
            return error(400, "Invalid limit")
        if self.needs_login and holder == "app":
            return error(401, "Valid user authentication required")
        if self.catalogue.is_deleted(playlist):
            return error(404, "Resource not found")
        if self.profile == "restricted":
            return error(403, "Forbidden")
        entries = self.catalogue.entries(playlist)
        items = list(map(self.catalogue.entry, entries[offset : offset + limit], itertools.count(offset)))
        return Answer(200, page(items, len(entries), offset, limit, f"{self.url}/v1/playlists/{id_of(playlist)}/items"))

    def _batch(self, ids, most, allowed, key, describe):
        if not allowed:
            return error(403, "Forbidden")
        return Answer(200, {key: list(map(describe, ids))}) if len(ids) <= most else error(400, "Too many ids")

    def _artist(self, artist):
        genres = {} if self.profile == "restricted" else {"genres": self.catalogue.genres_of(artist)}
        return named("artist", artist) | genres

    def _features(self, track):
        features = self.catalogue.features_of(track)
        return features and features | {"id": id_of(track), "time_signature": 4}

    def _reccobeats(self, ids):
        if not 1 <= len(ids) <= 40:
            return Answer(400, b"size must be between 1 and 40")
        content = [
            features | {"id": f"uuid-{track}", "href": f"https://open.spotify.com/track/{id_of(track)}"}
            for track in reversed(ids)
            if (features := self.catalogue.features_of(track))
        ]
        return Answer(200, {"content": content})

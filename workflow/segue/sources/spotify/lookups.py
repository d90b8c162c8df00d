"""Looking up the genres of artists and the audio features of tracks, in batches."""

import logging
from collections.abc import Iterable
from operator import attrgetter

from segue.sources.spotify.checkpoint import DONE, PENDING, Checkpoint
from segue.sources.spotify.engine import Closed, Stage
from segue.sources.spotify.replies import FEATURES, Artist, Features
from segue.sources.spotify.services import ARTISTS_PER_BATCH, ReccoBeats, Spotify
from segue.sources.spotify.transport import Refusal

log = logging.getLogger(__name__)

UNKNOWN, NO_GENRES = "unknown", "without genres"
# When so many of the most played artists have no genre, none will.
ARTISTS_TO_TRY = 200


class Lookup(Stage):
    def want(self, ids: Iterable[str]) -> None:
        """Queue those of `ids` that were never asked for, in place of another corpus's."""
        with self.crawl.db:
            self.crawl.db.execute("DELETE FROM tasks WHERE kind = ? AND state = ?", (self.kind, PENDING))
            self.crawl.add(self.kind, ids)


class Genres(Lookup):
    kind = "artist"
    batch = ARTISTS_PER_BATCH

    def __init__(self, crawl: Checkpoint, spotify: Spotify) -> None:
        super().__init__(crawl)
        self.spotify = spotify
        if not spotify.transport.settings.retry_skipped:
            self._check_genres_are_given()

    def fetch(self, keys: list[str], start: int) -> dict[str, Artist | None]:
        return self.spotify.artists(keys)

    def save(self, keys: list[str], start: int, reply: dict[str, Artist | None]) -> None:
        for key in keys:
            artist = reply.get(key)
            rows = [(key, genre, artist.name) for genre in artist.genres or []] if artist else []
            self.crawl.db.executemany("INSERT OR IGNORE INTO genres VALUES (?, ?, ?)", rows)
            self.crawl.mark(self.kind, [key], DONE if rows else NO_GENRES if artist else UNKNOWN)
        self._check_genres_are_given()

    def refused(self, keys: list[str], refusal: Refusal) -> None:
        if len(keys) > 1:
            log.info("a batch of artists was refused (%s), so they are asked for singly", refusal)
            self.batch = 1
        elif refusal.status == 404:
            self.crawl.mark(self.kind, keys, UNKNOWN)
        else:
            raise Closed(f"artists are closed to this app ({refusal}); name a table with artist_genres= instead")

    def _check_genres_are_given(self) -> None:
        if self.crawl.value("SELECT EXISTS (SELECT * FROM genres)"):
            return
        if (tried := self.crawl.count(self.kind, NO_GENRES)) >= ARTISTS_TO_TRY:
            raise Closed(
                f"Spotify gave this app no genre for any of {tried} artists, so no more are asked for. "
                "Name a table with artist_genres=, or set crawl.retry_skipped if the app's access has changed"
            )


class AudioFeatures(Lookup):
    def __init__(self, crawl: Checkpoint, service: Spotify | ReccoBeats) -> None:
        super().__init__(crawl)
        self.service, self.kind, self.batch = service, f"{service.name} features", service.features_per_batch

    def want(self, ids: Iterable[str]) -> None:
        """What one service gave is not asked of the other."""
        known = "SELECT EXISTS (SELECT 1 FROM features WHERE track = ?)"
        super().want(track for track in ids if not self.crawl.value(known, track))

    def fetch(self, keys: list[str], start: int) -> dict[str, Features]:
        return self.service.features(keys)

    def save(self, keys: list[str], start: int, reply: dict[str, Features]) -> None:
        found = [key for key in keys if key in reply]
        columns = ("track", "source", *FEATURES)
        self.crawl.db.executemany(
            f"INSERT OR IGNORE INTO features ({', '.join(columns)}) VALUES ({', '.join('?' * len(columns))})",
            [(key, self.service.name, *attrgetter(*FEATURES)(reply[key])) for key in found],
        )
        self.crawl.mark(self.kind, found, DONE)
        self.crawl.mark(self.kind, set(keys) - set(found), UNKNOWN)

    def refused(self, keys: list[str], refusal: Refusal) -> None:
        advice = "set crawl.features_from to reccobeats" if isinstance(self.service, Spotify) else "try again later"
        raise Closed(
            f"the audio features of {self.service.name} are closed to this app ({refusal}); "
            f"{advice}, or name a table with audio_features="
        )

"""The invented music behind the stand-in server. Every answer follows from a number, so none is stored."""

import random
from dataclasses import dataclass

GENRES = ["rock", "pop", "hip hop", "jazz", "country", "metal", "house", "r&b", "folk", "reggae"]
MOODS = ["road trip", "chill", "party", "gym", "sad songs", "summer", "study"]
SHARES = ["danceability", "energy", "speechiness", "acousticness", "instrumentalness", "liveness", "valence"]
NULL, LOCAL, EPISODE = "null items", "local files", "episodes"


def id_of(number):
    return f"{number:022d}"


def named(kind, number):
    return {"id": id_of(number), "name": f"{kind.title()} {number}", "uri": f"spotify:{kind}:{id_of(number)}"}


@dataclass(frozen=True)
class Catalogue:
    """Each term finds `per_term` playlists of one genre, and then the next term's first one."""

    term_count: int = 3
    per_term: int = 12
    tracks_per_genre: int = 120
    longest: int = 70

    @property
    def size(self):
        return self.term_count * self.per_term

    @property
    def terms(self):
        return [f"{GENRES[term % len(GENRES)]} {term}" for term in range(self.term_count)]

    def hits(self, term):
        """Playlist numbers, and one null."""
        first = int(term.split()[-1]) * self.per_term
        return [first, None, *(p % self.size for p in range(first + 1, first + self.per_term + 1))]

    def genre(self, playlist):
        return playlist // self.per_term % len(GENRES)

    def title(self, playlist):
        return f"{GENRES[self.genre(playlist)]} {MOODS[playlist % len(MOODS)]}"

    def is_deleted(self, playlist):
        return playlist % 29 == 7

    def entries(self, playlist):
        """Track numbers, and the names of things that are no track."""
        rng = random.Random(playlist)
        first, width = self.genre(playlist) * self.tracks_per_genre, self.tracks_per_genre
        if playlist % 31 == 9:
            return [EPISODE]
        return [
            rng.choice([NULL, LOCAL, EPISODE]) if rng.random() < 0.03 else first + int(width * rng.random() ** 3)
            for _ in range(rng.randint(5, self.longest))
        ]

    def artist_of(self, track):
        return track // 6

    def genres_of(self, artist):
        genre = GENRES[artist * 6 // self.tracks_per_genre % len(GENRES)]
        return [] if artist % 7 == 3 else [genre, f"indie {genre}"][: 1 + artist % 2]

    def features_of(self, track):
        rng = random.Random(track)
        shares = {name: round(rng.random(), 3) for name in SHARES}
        return None if track % 5 == 4 else shares | {"key": track % 12, "mode": 1, "loudness": -7.5, "tempo": 120.0}

    def entry(self, content, position):
        """The reply's form of one of `entries`. Every fourth has only the deprecated key `track`."""
        if content == NULL:
            item = None
        elif content == EPISODE:
            item = {"type": "episode", **named("episode", 1)}
        elif content == LOCAL:
            nobody = {"id": None, "name": "Me", "uri": None}
            item = {"type": "track", **nobody, "uri": "spotify:local:Me::Demo:90", "artists": [nobody], "album": nobody}
        else:
            item = {"type": "track", **named("track", content), "duration_ms": 200_000 + content}
            item |= {"artists": [named("artist", self.artist_of(content))], "album": named("album", content // 3)}
        added = f"2026-01-01T00:{position // 60 % 60:02d}:{position % 60:02d}Z"
        return {"added_at": added, "is_local": content == LOCAL, "item" if position % 4 else "track": item}

    def readable(self):
        """What a whole crawl should end with: the tracks of each playlist."""
        lists = {p: [e for e in self.entries(p) if isinstance(e, int)] for p in range(self.size)}
        return {p: tracks for p, tracks in lists.items() if tracks and not self.is_deleted(p)}

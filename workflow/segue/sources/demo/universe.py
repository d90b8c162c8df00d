"""All the music that could be drawn. It is never listed: whatever is true of a track follows from its key.

A key packs scene, artist, album and track number, so shifting it right gives the key of its album,
artist or scene. A scene is a style in one era and one mood. A corpus's catalogue is the part that
its playlists drew, which therefore grows with them as a real one does.
"""

from dataclasses import dataclass

import numpy as np
import polars as pl
from numpy.typing import NDArray

from segue.sources.demo import words

Keys = NDArray[np.int64]
Floats = NDArray[np.float64]

NUMBER_BITS, ALBUM_BITS, RANK_BITS = 5, 7, 20
SCENES = (len(words.GENRES), words.STYLES_PER_GENRE, len(words.ERA_SHARES), len(words.MOODS))
BASE_62 = np.frombuffer(b"0123456789ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz", np.uint8)


def albums_of(tracks: Keys) -> Keys:
    return tracks >> NUMBER_BITS


def artists_of(tracks: Keys) -> Keys:
    return tracks >> (NUMBER_BITS + ALBUM_BITS)


def ranks_of(artists: Keys) -> Keys:
    """Each artist's place in its scene; 0 is the best known."""
    return artists % 2**RANK_BITS


def scenes_of(artists: Keys) -> tuple[Keys, ...]:
    """Each artist's genre, style, era and mood."""
    return np.unravel_index(artists >> RANK_BITS, SCENES)


@dataclass(frozen=True)
class Universe:
    seed: int

    def stream(self, purpose: str, number: int = 0) -> np.random.Generator:
        return np.random.default_rng([self.seed, number, *purpose.encode()])

    def bits(self, keys: Keys, trait: str) -> NDArray[np.uint64]:
        """SplitMix64: random to look at, fixed for a key, and never the same for two keys."""
        mixed = keys.astype(np.uint64) * 0x9E3779B97F4A7C15 + self.stream(trait).integers(2**64, dtype=np.uint64)
        mixed = (mixed ^ (mixed >> 30)) * 0xBF58476D1CE4E5B9
        mixed = (mixed ^ (mixed >> 27)) * 0x94D049BB133111EB
        return (mixed ^ (mixed >> 31)).astype(np.uint64, copy=False)

    def uniform(self, keys: Keys, trait: str) -> Floats:
        return ((self.bits(keys, trait) >> 12) + 0.5) / 2**52

    def noise(self, keys: Keys, trait: str) -> Floats:
        """Logistic, with mean 0 and deviation 1."""
        share = self.uniform(keys, trait)
        return np.log(share / (1 - share)) * 3**0.5 / np.pi

    def pick(self, keys: Keys, trait: str, choices: list[str]) -> pl.Series:
        return pl.Series(choices).gather(self.bits(keys, trait) % len(choices))

    def ids(self, keys: Keys, kind: str) -> pl.Series:
        """Spotify's form of id: 22 digits in base 62, the first below 8."""
        powers = 62 ** np.arange(11, dtype=np.uint64)
        digits = np.hstack([self.bits(keys, kind + half)[:, None] // powers % 62 for half in ("head", "tail")])
        digits[:, 0] %= 8
        return pl.Series(BASE_62[digits].view("S22").ravel()).cast(pl.String)

    def durations(self, tracks: Keys) -> Keys:
        return (228_000 * np.exp(0.22 * self.noise(tracks, "duration"))).astype(np.int64)

"""Drawing playlists, as arrays of track keys. The constants are fitted to the MPD's counts."""

from dataclasses import dataclass

import numpy as np
import polars as pl

from segue.sources.demo import words
from segue.sources.demo.universe import ALBUM_BITS, NUMBER_BITS, RANK_BITS, SCENES, Floats, Keys, Universe
from segue.sources.slices import SLICE_SIZE

SHORTEST, LONGEST = 5, 250
SHARES = (
    [genre.share for genre in words.GENRES],
    [0.36, 0.24, 0.17, 0.13, 0.1],
    words.ERA_SHARES,
    [mood.share for mood in words.MOODS],
)
# The chance that an artist has the playlist's own genre, style, era and mood, rather than any.
LOYALTY = (0.88, 0.7, 0.75, 0.65)
# Scale and tail index of the power laws over a scene's artists, an artist's albums and an album's tracks.
ARTISTS = (4.5, 1.2)
ALBUMS = (2.0, 1.5)
NUMBERS = (1.0, 1.2)
# An artist's albums thin out with its rank, by this power.
ALBUM_DECAY = 0.3
# The spread, in logs, of how far down the ranks a playlist's maker listens.
OBSCURITY = 0.7
# The beta distribution of a playlist's chance to stay with an artist; then the chance to stay on the album.
SAME_ARTIST = (0.6, 1.9)
SAME_ALBUM = 0.65
REPEATS_KEPT = 0.08


@dataclass(frozen=True)
class Playlists:
    """`tastes` has rows for genre, style, era and mood, and a column for each playlist."""

    tastes: Keys
    lengths: Keys
    tracks: Keys

    @property
    def owners(self) -> Keys:
        return np.arange(len(self.lengths)).repeat(self.lengths)


def places(lengths: Keys) -> Keys:
    """Each entry's position in its playlist."""
    return np.arange(lengths.sum()) - (lengths.cumsum() - lengths).repeat(lengths)


def draw_slice(universe: Universe, first: int, total: int) -> Playlists:
    """The slice that starts at pid `first`. It has its own random stream, so slices can be drawn in any order."""
    rng = universe.stream("slice", first)
    lengths = SHORTEST + rng.gamma(1.15, 58.5, 2 * SLICE_SIZE).astype(np.int64)
    return draw_playlists(universe, rng, lengths[lengths <= LONGEST][: min(SLICE_SIZE, total - first)])


def catalogue_of(slices: list[Playlists]) -> Keys:
    """The distinct tracks, sorted."""
    return pl.concat([pl.Series(each.tracks) for each in slices]).unique().sort().to_numpy()


def draw_playlists(universe: Universe, rng: np.random.Generator, lengths: Keys, known: Keys | None = None) -> Playlists:
    """With the sorted keys `known`, a track outside them gives way to the next that is in them."""
    tastes = _draw_scenes(rng, len(lengths))
    # Spare entries take the place of most repeats.
    drawn = lengths * 3 // 2 + 5
    owners, opens = np.arange(len(lengths)).repeat(drawn), places(drawn) == 0
    new_artist = opens | (rng.random(len(owners)) > rng.beta(*SAME_ARTIST, len(lengths))[owners])
    new_album = new_artist | (rng.random(len(owners)) > SAME_ALBUM)

    artists = _draw_artists(rng, tastes, owners[new_artist])[new_artist.cumsum()[new_album] - 1]
    fame = (1 + artists % 2**RANK_BITS) ** -ALBUM_DECAY * np.exp(0.5 * universe.noise(artists, "albums"))
    albums = artists << ALBUM_BITS | _power_law(rng, ALBUMS[0] * fame, ALBUMS[1]) % 2**ALBUM_BITS
    sizes = 6 + (12 * universe.uniform(albums, "size")).astype(np.int64)
    starts = _power_law(rng, np.full(len(albums), NUMBERS[0]), NUMBERS[1])
    runs = np.diff(np.flatnonzero(new_album), append=len(owners))
    tracks = albums.repeat(runs) << NUMBER_BITS | (starts.repeat(runs) + places(runs)) % sizes.repeat(runs)
    if known is not None:
        tracks = known[np.searchsorted(known, tracks) % len(known)]

    repeats = ~pl.Series(tracks * len(lengths) + owners).is_first_distinct().to_numpy()
    unwanted = repeats & (rng.random(len(owners)) > REPEATS_KEPT)
    wanted_first = np.argsort(2 * owners + unwanted, kind="stable")
    return Playlists(tastes, lengths, tracks[np.sort(wanted_first[places(drawn) < lengths[owners]])])


def _draw_scenes(rng: np.random.Generator, count: int) -> Keys:
    return np.array([rng.choice(len(shares), count, p=shares) for shares in SHARES])


def _draw_artists(rng: np.random.Generator, tastes: Keys, owners: Keys) -> Keys:
    loyal = rng.random((len(LOYALTY), len(owners))) < np.array(LOYALTY)[:, None]
    scenes = np.ravel_multi_index(tuple(np.where(loyal, tastes[:, owners], _draw_scenes(rng, len(owners)))), SCENES)
    depths = ARTISTS[0] * rng.lognormal(0, OBSCURITY, tastes.shape[1])
    return scenes << RANK_BITS | _power_law(rng, depths[owners], ARTISTS[1]) % 2**RANK_BITS


def _power_law(rng: np.random.Generator, scales: Floats, tail: float) -> Keys:
    return (scales * rng.pareto(tail, len(scales))).astype(np.int64)

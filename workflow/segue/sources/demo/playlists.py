"""Drawing playlists, as arrays of track keys. The constants are fitted to the MPD's counts."""

from dataclasses import dataclass
from functools import reduce

import numpy as np
import polars as pl

from segue.sources.demo import words
from segue.sources.demo.titles import draw_titles
from segue.sources.demo.universe import ALBUM_BITS, NUMBER_BITS, RANK_BITS, SCENES, Floats, Keys, Universe
from segue.sources.slices import SLICE_SIZE

SHORTEST, LONGEST = 5, 250
SHARES = (
    [genre.share for genre in words.GENRES],
    [0.46, 0.22, 0.14, 0.1, 0.08],
    words.ERA_SHARES,
    [mood.share for mood in words.MOODS],
)
# Each scene's share of all listening, over the mean share.
SCENE_SIZES = reduce(np.multiply.outer, map(np.array, SHARES)).ravel() * np.prod(SCENES)
# The chance that an artist has the playlist's own genre, style, era and mood, rather than any.
LOYALTY = (0.88, 0.7, 0.75, 0.65)
# Scale and tail index of the power laws over a scene's artists, an artist's albums and an album's tracks.
ARTISTS = (2.4, 1.185)
ALBUMS = (9.0, 9.0)
NUMBERS = (0.36, 0.78)
# By these powers of its size, a scene's stars take more of it, and are known for more albums and tracks.
SCENE_FOCUS = 0.28
SCENE_FAME = 0.41
# The spread, in logs, of how far down the ranks a playlist's maker listens.
OBSCURITY = 0.4
# The beta distribution of a playlist's chance to stay with an artist; then the chance to stay on the album.
SAME_ARTIST = (0.6, 1.9)
SAME_ALBUM = 0.55
REPEATS_KEPT = 0.07


@dataclass(frozen=True)
class Playlists:
    """`tracks` holds all the entries, playlist after playlist."""

    titles: list[str]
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
    lengths = SHORTEST + rng.gamma(1.2, 55.1, 2 * SLICE_SIZE).astype(np.int64)
    return draw_playlists(universe, rng, lengths[lengths <= LONGEST][: min(SLICE_SIZE, total - first)])


def draw_playlists(universe: Universe, rng: np.random.Generator, lengths: Keys, known: Keys | None = None) -> Playlists:
    """With the sorted keys `known`, a track outside them gives way to the next that is in them."""
    tastes = _draw_scenes(rng, len(lengths))
    # Spare entries take the place of most repeats.
    drawn = lengths * 3 // 2 + 5
    owners, opens = np.arange(len(lengths)).repeat(drawn), places(drawn) == 0
    new_artist = opens | (rng.random(len(owners)) > rng.beta(*SAME_ARTIST, len(lengths))[owners])
    new_album = new_artist | (rng.random(len(owners)) > SAME_ALBUM)

    artists = _draw_artists(rng, tastes, owners[new_artist])[new_artist.cumsum()[new_album] - 1]
    fame = SCENE_SIZES[artists >> RANK_BITS] ** SCENE_FAME
    albums = artists << ALBUM_BITS | _power_law(rng, ALBUMS, fame) % 2**ALBUM_BITS
    sizes = 6 + (12 * universe.uniform(albums, "size")).astype(np.int64)
    starts = _power_law(rng, NUMBERS, fame)
    runs = np.diff(np.flatnonzero(new_album), append=len(owners))
    tracks = albums.repeat(runs) << NUMBER_BITS | (starts.repeat(runs) + places(runs)) % sizes.repeat(runs)
    if known is not None:
        tracks = known[np.searchsorted(known, tracks) % len(known)]

    repeats = ~pl.Series(tracks * len(lengths) + owners).is_first_distinct().to_numpy()
    unwanted = repeats & (rng.random(len(owners)) > REPEATS_KEPT)
    wanted_first = np.argsort(2 * owners + unwanted, kind="stable")
    kept = np.sort(wanted_first[places(drawn) < lengths[owners]])
    return Playlists(draw_titles(rng, tastes), lengths, tracks[kept])


def _draw_scenes(rng: np.random.Generator, count: int) -> Keys:
    """Rows for genre, style, era and mood."""
    return np.array([rng.choice(len(shares), count, p=shares) for shares in SHARES])


def _draw_artists(rng: np.random.Generator, tastes: Keys, owners: Keys) -> Keys:
    loyal = rng.random((len(LOYALTY), len(owners))) < np.array(LOYALTY)[:, None]
    scenes = np.ravel_multi_index(tuple(np.where(loyal, tastes[:, owners], _draw_scenes(rng, len(owners)))), SCENES)
    depths = rng.lognormal(0, OBSCURITY, len(tastes.T))[owners] / SCENE_SIZES[scenes] ** SCENE_FOCUS
    return scenes << RANK_BITS | _power_law(rng, ARTISTS, depths) % 2**RANK_BITS


def _power_law(rng: np.random.Generator, law: tuple[float, float], stretches: Floats) -> Keys:
    scale, tail = law
    return (scale * stretches * rng.pareto(tail, len(stretches))).astype(np.int64)

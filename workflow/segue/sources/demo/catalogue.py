"""What the files say of tracks and artists: names, audio features and genres."""

import numpy as np
import polars as pl

from segue.sources.demo import words
from segue.sources.demo.universe import Floats, Keys, Universe, albums_of, artists_of, ranks_of, scenes_of

SOUND = ("danceability", "energy", "speechiness", "acousticness", "instrumentalness", "valence")
TRACKS_WITH_FEATURES = 0.9
ARTISTS_WITH_GENRES = 0.92


def track_fields(universe: Universe, tracks: Keys) -> pl.DataFrame:
    """The fields of an MPD entry after `pos`, in their official order."""
    albums, artists = albums_of(tracks), artists_of(tracks)
    return pl.DataFrame(
        {
            "artist_name": _artist_names(universe, artists),
            "track_uri": "spotify:track:" + universe.ids(tracks, "track"),
            "artist_uri": _artist_uris(universe, artists),
            "track_name": _phrases(universe, tracks, "track") + universe.pick(tracks, "ending", words.ENDINGS),
            "album_uri": "spotify:album:" + universe.ids(albums, "album"),
            "duration_ms": universe.durations(tracks),
            "album_name": _phrases(universe, albums, "album"),
        }
    )


def audio_features(universe: Universe, tracks: Keys) -> pl.DataFrame:
    tracks = tracks[universe.uniform(tracks, "has features") < TRACKS_WITH_FEATURES]
    artists = artists_of(tracks)
    genres, _, _, moods = scenes_of(artists)
    energy, valence = np.array([(mood.energy, mood.valence) for mood in words.MOODS])[moods].T
    shifts = {"energy": energy, "acousticness": -energy, "valence": valence, "danceability": valence / 3}

    def around(means: Floats | float, name: str) -> Floats:
        spread = 0.3 * universe.noise(artists, f"artist's {name}") + 0.4 * universe.noise(tracks, name)
        return 1 / (1 + (1 / means - 1) * np.exp(-spread - shifts.get(name, 0)))

    means = np.array([genre.sound for genre in words.GENRES])[genres].T
    sound = {name: around(mean, name) for name, mean in zip(SOUND, means, strict=True)}
    return pl.DataFrame(
        {
            "track_id": universe.ids(tracks, "track"),
            **sound,
            "liveness": around(0.17, "liveness"),
            "key": universe.bits(tracks, "key") % 12,
            "mode": (universe.uniform(tracks, "mode") < 0.4 + 0.4 * sound["valence"]).astype(np.int8),
            "loudness": (9 * np.log(sound["energy"]) - 3 + universe.noise(tracks, "loudness")).clip(-60, 0),
            "tempo": 70 + 100 * around(0.3 + 0.3 * sound["energy"], "tempo"),
            "time_signature": np.where(universe.uniform(tracks, "metre") < 0.08, 3, 4),
            "duration_ms": universe.durations(tracks),
        }
    ).with_columns(synthetic=True)


def artist_genres(universe: Universe, tracks: Keys) -> pl.DataFrame:
    """Each artist has its style, often its genre and now and then a second style; a few have none."""
    artists = np.unique(artists_of(tracks))
    genres, styles, _, _ = scenes_of(artists)
    names = np.array([[*genre.styles, genre.name] for genre in words.GENRES])
    second = (styles + 1) % words.STYLES_PER_GENRE

    def sometimes(columns: Keys | int, chance: float) -> pl.Expr:
        # One draw for all three, so that an artist without a style has nothing else.
        return pl.when(pl.Series(universe.uniform(artists, "tags") < chance)).then(
            "'" + pl.Series(names[genres, columns]) + "'"
        )

    tags = [sometimes(styles, ARTISTS_WITH_GENRES), sometimes(-1, 0.6), sometimes(second, 0.25)]
    return pl.select(
        uri=_artist_uris(universe, artists),
        genres=pl.format("[{}]", pl.concat_str(tags, separator=", ", ignore_nulls=True)),
        name=_artist_names(universe, artists),
        popularity=pl.Series((90 * (1 + ranks_of(artists)) ** -0.2).astype(np.int64)),
        synthetic=True,
    )


def _artist_uris(universe: Universe, artists: Keys) -> pl.Series:
    return "spotify:artist:" + universe.ids(artists, "artist")


def _artist_names(universe: Universe, artists: Keys) -> pl.Series:
    surnames = universe.pick(artists, "start", words.NAME_STARTS) + universe.pick(artists, "end", words.NAME_ENDS)
    people = universe.pick(artists, "first name", words.FIRST_NAMES) + " " + surnames
    bands = surnames + " " + universe.pick(artists, "band", words.NOUNS)
    return people.zip_with(pl.Series(universe.uniform(artists, "solo") < 0.55), bands)


def _phrases(universe: Universe, keys: Keys, kind: str) -> pl.Series:
    openings = [*words.ADJECTIVES, *words.NOUNS, *(f"{name}'s" for name in words.FIRST_NAMES)]
    return universe.pick(keys, f"{kind} opening", openings) + " " + universe.pick(keys, f"{kind} noun", words.NOUNS)

"""What the config's paths point to, found out before any job."""

from dataclasses import dataclass
from pathlib import Path
from typing import Any

from segue.errors import InputError
from segue.pipeline.folder import DEMO

PATH_KEYS = ("playlists", "challenge", "audio_features", "artist_genres")
DEMO_FILES = ("mpd.zip", "challenge_set.json", "audio_features.csv", "artist_genres.csv")


@dataclass(frozen=True)
class Inputs:
    """`kind` is demo, mpd, table or crawl. The user's files are absolute; the demo's lie in `results`."""

    kind: str
    results: Path
    playlists: Path
    challenge: Path | None
    audio_features: Path | None
    artist_genres: Path | None
    titled: bool = True

    @property
    def have(self) -> set[str]:
        """What methods may ask for in the registry's `needs`."""
        return {need for need, met in (("titles", self.titled), ("audio features", self.audio_features)) if met}

    @property
    def source(self) -> str:
        return DEMO if self.kind == "demo" else str(self.playlists)


def find_inputs(config: dict[str, Any]) -> Inputs:
    given = {key: _existing(key, config[key]) for key in PATH_KEYS if config[key] is not None}
    playlists = given.pop("playlists", None)
    name = playlists.name.split(".")[0] if playlists else "demo"
    results = Path(
        config["results"] or Path("results", "my_demo" if playlists and name == "demo" else name)
    ).expanduser()
    if playlists:
        kind = _kind(playlists)
        titled = kind != "table" or _has_titles(playlists, config["columns"])
        challenge, features, genres = map(given.get, PATH_KEYS[1:])
        return Inputs(kind, results, playlists, challenge, features, genres, titled)
    if given:
        raise InputError(f"{next(iter(given))} is set but playlists is not, and the demo data fits no other file")
    playlists, challenge, features, genres = (results / "demo" / file for file in DEMO_FILES)
    return Inputs("demo", results, playlists, challenge, features, genres)


def _existing(key: str, value: str) -> Path:
    path = Path(value).expanduser().resolve()
    if not path.exists():
        raise InputError(f"{key}={value}: there is no such file or folder ({path})")
    return path


def _kind(playlists: Path) -> str:
    if (playlists / "crawl.sqlite").is_file():
        return "crawl"
    return "mpd" if playlists.is_dir() or playlists.suffix.lower() in (".zip", ".json") else "table"


def _has_titles(table: Path, columns: dict[str, str | None]) -> bool:
    # Imported here so that other sources start without polars.
    from segue.sources.playlist_table import PlaylistTable

    return "title" in PlaylistTable.open(table, columns).places

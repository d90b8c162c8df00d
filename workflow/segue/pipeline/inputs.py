"""What the config's paths point to, found out before any job."""

from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any

from segue.data import served
from segue.data.layout import Layout
from segue.errors import InputError
from segue.pipeline.folder import DEMO, source_of
from segue.pipeline.internals import named_targets
from segue.pipeline.wants import TAKES
from segue.sources.kinds import kind_of
from segue.sources.slices import challenge_file
from segue.sources.spotify import checkpoint
from segue.sources.tables.settings import ReadSettings

PATH_KEYS = ("playlists", "challenge", "audio_features", "artist_genres")
NIGHTLY_PATH_KEYS = ("tracks", "queries", "recommend.exclude", "recommend.only")
# In the order in which they run.
CRAWLS = ("crawl_login", "crawl_playlists", "crawl_genres", "crawl_features")
CRAWL_RUNS = "runs"
TABLE_CRAWLS = {"artist_genres": "crawl_genres", "audio_features": "crawl_features"}
DEMO_FILES = ("mpd.zip", "challenge_set.json", "audio_features.csv", "artist_genres.csv")


@dataclass(frozen=True)
class Inputs:
    """`kind` is demo, mpd, table, crawl or stored. The user's files are absolute; the demo's lie in `results`.

    A stored source is what `results` kept of its inputs. No rule builds it, so no job can delete it.

    `revisions` has the keys that a crawl supplies. Such a table's path is the crawl's file.
    """

    kind: str
    results: Path
    playlists: Path
    challenge: Path | None
    audio_features: Path | None
    artist_genres: Path | None
    titled: bool = True
    revisions: dict[str, str] = field(default_factory=dict)
    tracks: Path | None = None
    queries: Path | None = None
    exclude: Path | None = None
    only: Path | None = None

    @property
    def have(self) -> set[str]:
        """What methods may ask for in the registry's `needs`."""
        needs = {"titles": self.titled, "audio features": self.audio_features, "artist genres": self.artist_genres}
        return {need for need, met in needs.items() if met}

    @property
    def source(self) -> str:
        if self.kind == "stored":
            return source_of(self.results)
        if self.results == self.playlists / CRAWL_RUNS:
            # Not its path, for a crawl can be moved.
            return "the crawl beside it"
        return DEMO if self.kind == "demo" else str(self.playlists)


def find_inputs(config: dict[str, Any]) -> Inputs:
    inputs, paths = _source_inputs(config), dict[str, Any]()
    for key in NIGHTLY_PATH_KEYS:
        block, _, name = key.rpartition(".")
        if value := (config[block] if block else config)[name]:
            paths[name] = _existing(key, value, absolute(config["crawl_dir"]))
    if "tracks" in paths and inputs.kind == "stored":
        raise InputError("rebuild=true reads only what the results folder holds; leave out tracks")
    return replace(inputs, **paths)


def _source_inputs(config: dict[str, Any]) -> Inputs:
    crawl_dir, targets = absolute(config["crawl_dir"]), named_targets()
    named = {key: config[key] for key in PATH_KEYS if config[key] is not None}
    for key, value in (named | {"results": config["results"] or ""}).items():
        if "://" in value:
            raise InputError(f"{key}={value}: jobs read and write only files on a mounted file system; name a path")
    if config["rebuild"]:
        return _stored_inputs(config["results"], named)
    if targets and targets <= set(CRAWLS):
        if absolute(named.get("playlists", crawl_dir)) == crawl_dir or targets.isdisjoint(TABLE_CRAWLS.values()):
            # Such a run builds no results and may take days, so its logs and its lock go beside the crawl.
            return Inputs("crawl", crawl_dir / CRAWL_RUNS, crawl_dir, None, None, None)
        # The tables that the config names may be what this run is about to fetch.
        named = {"playlists": named["playlists"]}
    inputs = _named_inputs(config, {key: _existing(key, value, crawl_dir) for key, value in named.items()})
    if not targets.isdisjoint(CRAWLS) and crawl_dir.is_relative_to(inputs.results.resolve()):
        raise InputError(f"crawl_dir lies in results={inputs.results}, which must be safe to delete; name another")
    return inputs


def absolute(path: str | Path) -> Path:
    return _without_braces(Path(path).expanduser().resolve())


def _without_braces(path: Path) -> Path:
    if {"{", "}"} & set(str(path)):
        raise InputError(f"Snakemake would read the braces in {path} as a wildcard; rename it")
    return path


def _named_inputs(config: dict[str, Any], given: dict[str, Path]) -> Inputs:
    playlists = given.get("playlists")
    name = playlists.name.split(".")[0] if playlists else "demo"
    default = Path("results", "my_demo" if playlists and name == "demo" else name)
    results = _without_braces(Path(config["results"] or default).expanduser())
    if playlists:
        kind = kind_of(playlists)
        if kind == "table" and playlists.is_dir() and results.resolve().is_relative_to(playlists):
            raise InputError(
                f"results={results} lies in the Parquet folder {playlists} and would be read as a part of it"
            )
        titled = kind != "table" or _has_titles(playlists, config)
        if kind == "crawl":
            given = dict.fromkeys(checkpoint.supplies(playlists), playlists) | given
        crawled = {key: path for key, path in given.items() if key != "challenge" and checkpoint.is_crawl(path)}
        revisions = {key: checkpoint.revision(folder, key) for key, folder in crawled.items()}
        given |= {key: _crawled_table(key, folder) for key, folder in crawled.items() if key in TABLE_CRAWLS}
        challenge, features, genres = map(given.get, PATH_KEYS[1:])
        return Inputs(kind, results, playlists, challenge, features, genres, titled, revisions)
    if given:
        raise InputError(f"{next(iter(given))} is set but playlists is not, and the demo data fits no other file")
    playlists, challenge, features, genres = (results / "demo" / file for file in DEMO_FILES)
    return Inputs("demo", results, playlists, challenge, features, genres)


def _stored_inputs(results: str | None, named: dict[str, str]) -> Inputs:
    if named:
        raise InputError(f"rebuild=true reads only what the results folder holds; leave out {', '.join(named)}")
    if results is None:
        raise InputError("rebuild=true needs the folder to rebuild: add results=FOLDER to --config")
    layout = Layout(_without_braces(Path(results).expanduser()))
    served.restore_corpus(layout.root)
    if not layout.corpus().is_dir():
        raise InputError(f"results={results} holds no corpus to rebuild from; name the playlists in place of rebuild")
    # Imported here so that other sources start without polars.
    from segue.data.corpus import Corpus

    titles = Corpus.load(layout.corpus()).titles
    kept = (layout.queries("challenge"), layout.table("audio_features"), layout.table("artist_genres"))
    challenge, features, genres = (path if path.exists() else None for path in kept)
    return Inputs("stored", layout.root, layout.corpus(), challenge, features, genres, titles.count() > 0)


def _existing(key: str, value: str, crawl_dir: Path) -> Path:
    path = absolute(value)
    if path == crawl_dir and not checkpoint.is_crawl(path):
        raise InputError(f"{key}={value} holds no crawl yet; run the target {TABLE_CRAWLS.get(key, 'crawl_playlists')}")
    if not path.exists():
        advice = f". {TAKES[key]}" if key in TAKES else ""
        raise InputError(f"{key}={value}: there is no such file or folder ({path}){advice}")
    if key == "challenge" and path.is_dir():
        # Only a file can be watched for changes.
        return path / challenge_file(path).name
    return path.parent if path.name == checkpoint.FILE else path


def _crawled_table(key: str, folder: Path) -> Path:
    if not checkpoint.sizes(folder)[key]:
        raise InputError(f"{key}={folder}: that crawl has none yet; run the target {TABLE_CRAWLS[key]}")
    return folder / checkpoint.FILE


def _has_titles(table: Path, config: dict[str, Any]) -> bool:
    # Imported here so that other sources start without polars.
    from segue.sources.tables.playlists import layout_of

    return layout_of(table, ReadSettings.of(config)).has("title")

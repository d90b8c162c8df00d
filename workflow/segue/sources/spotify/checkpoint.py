"""A crawl's one file: what it has fetched and what it has still to ask, in SQLite.

A reply is saved in the transaction that ticks its task off, so a crawl can be killed at any moment.
The journal is SQLite's default one, because a write-ahead log does not work on a network file system.
"""

import fcntl
import secrets
import sqlite3
from collections.abc import Iterable, Iterator, Mapping
from contextlib import closing, contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from segue.errors import InputError

FORMAT = 1
FILE = "crawl.sqlite"

# A task's state is one of these, or the reason why it was skipped.
PENDING, DONE, FAILED, PARKED = "pending", "done", "failed", "parked"

SCHEMA = """
CREATE TABLE crawl (id TEXT NOT NULL, synthetic INTEGER NOT NULL);
CREATE TABLE tasks (
    kind TEXT, key TEXT, state TEXT NOT NULL, turn INTEGER NOT NULL, start INTEGER NOT NULL DEFAULT 0,
    PRIMARY KEY (kind, key)
) WITHOUT ROWID;
CREATE INDEX queue ON tasks (kind, state, turn);
CREATE TABLE playlists (id TEXT PRIMARY KEY, title TEXT) WITHOUT ROWID;
CREATE TABLE pages (
    playlist TEXT, start INTEGER, tracks TEXT NOT NULL, added_at INTEGER, PRIMARY KEY (playlist, start)
);
CREATE TABLE tracks (
    id TEXT PRIMARY KEY, name TEXT, artist TEXT, artist_name TEXT, album TEXT, album_name TEXT, duration_ms INTEGER,
    plays INTEGER NOT NULL
) WITHOUT ROWID;
CREATE TABLE genres (artist TEXT, genre TEXT, name TEXT, PRIMARY KEY (artist, genre)) WITHOUT ROWID;
CREATE TABLE features (
    track TEXT PRIMARY KEY, source TEXT NOT NULL, danceability REAL, energy REAL, speechiness REAL, acousticness REAL,
    instrumentalness REAL, liveness REAL, valence REAL, key REAL, mode REAL, loudness REAL, tempo REAL
) WITHOUT ROWID;
CREATE TABLE skips (reason TEXT PRIMARY KEY, count INTEGER NOT NULL) WITHOUT ROWID;
"""
SIZES = {
    "playlists": f"SELECT count(*) FROM tasks WHERE kind = 'playlist' AND state = '{DONE}'",
    "audio_features": "SELECT count(*) FROM features",
    "artist_genres": "SELECT count(*) FROM genres",
}


@dataclass(frozen=True)
class Checkpoint:
    folder: Path
    db: sqlite3.Connection

    def value(self, query: str, *arguments: object) -> Any:
        return self.db.execute(query, arguments).fetchone()[0]

    @property
    def synthetic(self) -> bool:
        return bool(self.value("SELECT synthetic FROM crawl"))

    def count(self, kind: str, state: str) -> int:
        return self.value("SELECT count(*) FROM tasks WHERE kind = ? AND state = ?", kind, state)

    def states(self, kind: str) -> dict[str, int]:
        return dict(self.db.execute("SELECT state, count(*) FROM tasks WHERE kind = ? GROUP BY state", [kind]))

    def summary(self) -> dict[str, dict[str, int]]:
        """How many tasks of each kind are in each state, and how many entries were skipped for each reason."""
        kinds = [kind for (kind,) in self.db.execute("SELECT DISTINCT kind FROM tasks ORDER BY kind")]
        return {kind: self.states(kind) for kind in kinds} | {"skipped": dict(self.db.execute("SELECT * FROM skips"))}

    def pending(self, kind: str, most: int) -> list[tuple[str, int]]:
        """The key and the start of the tasks whose turn is next."""
        query = "SELECT key, start FROM tasks INDEXED BY queue WHERE kind = ? AND state = ? ORDER BY turn LIMIT ?"
        return self.db.execute(query, (kind, PENDING, most)).fetchall()

    def add(self, kind: str, keys: Iterable[str]) -> None:
        """Queue, in this order, the keys that are new."""
        self.db.executemany(
            "INSERT OR IGNORE INTO tasks (kind, key, state, turn) VALUES (?, ?, ?, ?)",
            ((kind, key, PENDING, turn) for turn, key in enumerate(keys, self._last_turn(kind) + 1)),
        )

    def mark(self, kind: str, keys: Iterable[str], state: str) -> None:
        self.db.executemany("UPDATE tasks SET state = ? WHERE kind = ? AND key = ?", ((state, kind, k) for k in keys))

    def advance(self, kind: str, key: str, start: int, *, yield_turn: bool = False) -> None:
        """The task goes on from `start`: at once, or after all others."""
        turn = self._last_turn(kind) + 1 if yield_turn else None
        query = "UPDATE tasks SET start = ?, turn = coalesce(?, turn) WHERE kind = ? AND key = ?"
        self.db.execute(query, (start, turn, kind, key))

    def reopen(self, kind: str, states: Iterable[str]) -> None:
        """Queue these tasks again, behind the others, which they must never hold up."""
        query = "UPDATE tasks SET state = ?, turn = turn + ? WHERE kind = ? AND state = ?"
        self.db.executemany(query, [(PENDING, self._last_turn(kind), kind, state) for state in states])

    def skip(self, reasons: Mapping[str, int]) -> None:
        query = "INSERT INTO skips VALUES (?, ?) ON CONFLICT (reason) DO UPDATE SET count = count + excluded.count"
        self.db.executemany(query, [(reason, count) for reason, count in reasons.items() if count])

    def _last_turn(self, kind: str) -> int:
        return self.value("SELECT coalesce(max(turn), 0) FROM tasks WHERE kind = ? AND state = ?", kind, PENDING)


def is_crawl(path: Path) -> bool:
    return (path / FILE).is_file()


def require_crawl(folder: Path) -> None:
    if not is_crawl(folder):
        raise InputError(f"{folder} holds no crawl; run the target crawl_playlists, or name a corpus with playlists=")


@contextmanager
def reading(folder: Path) -> Iterator[Checkpoint]:
    """Open a crawl, which may be running."""
    require_crawl(folder)
    with _connected(folder) as crawl:
        _check_format(crawl)
        yield crawl


@contextmanager
def writing(folder: Path, synthetic: bool) -> Iterator[Checkpoint]:
    """Open or start a crawl, for one process at a time."""
    folder.mkdir(parents=True, exist_ok=True)
    with (folder / ".lock").open("w") as lock, _connected(folder) as crawl:
        try:
            fcntl.flock(lock, fcntl.LOCK_EX | fcntl.LOCK_NB)
        except BlockingIOError:
            raise InputError(f"another crawl is running in {folder}; wait until it has ended") from None
        if not crawl.value("SELECT count(*) FROM sqlite_master"):
            about = f"INSERT INTO crawl VALUES ('{secrets.token_hex(8)}', {synthetic:d})"
            crawl.db.executescript(f"BEGIN; {SCHEMA} {about}; PRAGMA user_version = {FORMAT}; COMMIT")
        _check_format(crawl)
        if crawl.synthetic != synthetic:
            held = "a stand-in server" if crawl.synthetic else "the live services"
            raise InputError(f"{folder} holds data from {held}, and crawl.urls names others; set another crawl_dir")
        yield crawl


def sizes(folder: Path) -> dict[str, int]:
    """How much a crawl has for each config key that can name it. These only ever grow."""
    with reading(folder) as crawl:
        return {key: crawl.value(query) for key, query in SIZES.items()}


def revision(folder: Path, key: str) -> str:
    """Changes when, and only when, there is more to ingest for `key`, or another crawl lies in the folder."""
    with reading(folder) as crawl:
        return f"{crawl.value('SELECT id FROM crawl')}:{crawl.value(SIZES[key])}"


def supplies(folder: Path) -> list[str]:
    """The tables that a crawl has for its own playlists. It may hold others, for another corpus."""
    joins = {"audio_features": "features ON id = track", "artist_genres": "genres USING (artist)"}
    with reading(folder) as crawl:
        return [key for key, join in joins.items() if crawl.value(f"SELECT EXISTS (SELECT 1 FROM tracks JOIN {join})")]


@contextmanager
def _connected(folder: Path) -> Iterator[Checkpoint]:
    try:
        with closing(sqlite3.connect(folder / FILE, timeout=600)) as db:
            yield Checkpoint(folder, db)
    except sqlite3.DatabaseError as error:
        raise InputError(f"the crawl {folder / FILE} cannot be used: {error}") from None


def _check_format(crawl: Checkpoint) -> None:
    if (found := crawl.value("PRAGMA user_version")) != FORMAT:
        raise InputError(
            f"the crawl in {crawl.folder} has format {found}, but this segue reads format {FORMAT}; "
            "it is left as it is, so use the segue that wrote it or name another folder"
        )

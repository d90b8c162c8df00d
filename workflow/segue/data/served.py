"""What a results folder serves: finished versions, beside the files that runs build and delete.

A version is a small results folder of hard links. Jobs replace files and never edit them, so it stays as it is.
`served/current.json` lists the versions in use, the newest first, and is replaced in one step. An older one stays in
it only for as long as it has a method, or the playlist index, that no newer one has.
"""

import fcntl
import json
import os
import secrets
import shutil
import time
import weakref
from collections.abc import Collection
from contextlib import suppress
from pathlib import Path

from segue.data.layout import FULL, MANIFEST, Layout
from segue.errors import InputError

FORMAT = 1
# These stand beside the names of methods, none of which has a space.
DISCOVERY, MEANINGS = "playlist index", "title meanings"
# Readers lock this file of a version, and so keep it from being deleted.
LEASE = "lease"
BEHIND = "{} was not rebuilt with the latest playlists, so it answers from earlier ones."


class Version:
    """`layout` stays whole for as long as this object lives. It is `behind` if there are newer playlists."""

    def __init__(self, layout: Layout, name: str, behind: bool = False, lease: int | None = None) -> None:
        self.layout, self.name, self.behind = layout, name, behind
        if lease is not None:
            weakref.finalize(self, os.close, lease)


def listed(results: Path) -> list[str]:
    """The names of the versions in use, the newest first."""
    file = Layout(results).current
    try:
        contents = json.loads(file.read_bytes())
        stored_format, names = contents["format"], [Path(name).name for name in contents["versions"]]
    except FileNotFoundError, NotADirectoryError:
        return []
    except PermissionError:
        raise InputError(f"you have no permission to read {file}") from None
    except ValueError, KeyError, TypeError:
        raise InputError(f"{file} is cut short or damaged; copy it again, or delete it") from None
    if stored_format != FORMAT:
        raise InputError(f"{file} has format {stored_format}, but this segue reads format {FORMAT}")
    return names


def state(results: Path) -> list[str]:
    """It changes whenever the folder has something else to serve."""
    if names := listed(results):
        return names
    with suppress(OSError):
        return [_timestamp(Layout(results).saved_model.stat().st_mtime_ns)]
    return ["unversioned"]


def open_version(results: Path, part: str | None = None) -> Version:
    """What a reader answers from. A job of an importing workflow means what its own run has built."""
    return _unversioned(results) if Layout(results).is_run_by_this_process else open_served(results, part)


def open_served(results: Path, part: str | None = None) -> Version:
    """The newest version that has this method or DISCOVERY, or else the newest. A folder without any serves itself."""
    while names := listed(results):
        layouts = [Layout(results).version(name) for name in names]
        place = next((place for place, layout in enumerate(layouts) if part in parts_of(layout)), 0)
        lease = _lease(layouts[place])
        behind = _origin(layouts[place].corpus()) != _origin(layouts[0].corpus())
        version = Version(layouts[place], names[place], behind, lease)
        if listed(results) == names:
            if lease is not None:
                return version
            break
    return _unversioned(results)


def _unversioned(results: Path) -> Version:
    return Version(Layout(results), state(results)[0])


def parts_of(layout: Layout) -> set[str]:
    """The methods that were made from the layout's corpus, with DISCOVERY and MEANINGS if those were."""
    folders = {name: layout.stored(name) for name in layout.built_methods()}
    folders |= {DISCOVERY: layout.choice, MEANINGS: layout.meanings}
    origin = _origin(layout.corpus())
    return {name for name, folder in folders.items() if origin and _origin(folder) == origin}


def is_due(results: Path) -> bool:
    """Whether what is built differs from the newest version."""
    built, names = Layout(results), listed(results)
    return bool(_origin(built.corpus())) and (not names or _files(built) != _files(built.version(names[0])))


def publish(results: Path, methods: Collection[str]) -> None:
    """Serve what is built. Older versions may stand in for `methods`. The caller holds the folder's lock."""
    built, names = Layout(results), listed(results)
    if is_due(results):
        names = [f"{_timestamp(time.time_ns())}-{secrets.token_hex(2)}", *names]
        version = built.version(names[0])
        for file in _files(built):
            _link(results / file, version.root / file)
        for file in (built.marker, built.kinds_file):
            if file.exists():
                shutil.copy(file, version.root)
        (version.root / LEASE).touch()
    if not names:
        return
    kept, wanted = list[str](), {*methods, DISCOVERY}
    for name in names:
        if (parts := parts_of(built.version(name)) & wanted) or not kept:
            kept, wanted = [*kept, name], wanted - parts
    draft = built.current.with_name(f".{built.current.name}")
    draft.write_text(json.dumps({"format": FORMAT, "versions": kept}))
    draft.replace(built.current)
    for folder in built.current.parent.iterdir():
        if folder.is_dir() and folder.name not in kept:
            _delete_unless_read(folder)


def restore_corpus(results: Path) -> None:
    """Put back the corpus that Snakemake deleted for a job that then failed, and the name of its source."""
    built, names = Layout(results), listed(results)
    if built.corpus().exists() or not names or not (version := built.version(names[0])).corpus().exists():
        return
    draft = built.corpus(f".{FULL}.restored")
    shutil.rmtree(draft, ignore_errors=True)
    for file in version.corpus().iterdir():
        _link(file, draft / file.name)
    draft.rename(built.corpus())
    if version.marker.exists():
        Path(shutil.copy(version.marker, built.marker.with_name(f".{built.marker.name}"))).replace(built.marker)


def _files(layout: Layout) -> dict[Path, tuple[int, int]]:
    """The size and time of each file that answers need. What was made from another corpus is left out."""
    discovery = [folder for kind in (layout.embedding, layout.index) for folder in kind("*").parent.glob("[!.]*")]
    folders = [layout.corpus(), layout.choice, layout.meanings, *discovery, *map(layout.stored, layout.built_methods())]
    origin = _origin(layout.corpus())
    files = (file for folder in folders if _origin(folder) == origin for file in folder.rglob("*"))
    # Snakemake touches a hidden file of its own in each folder.
    found = {file: file.stat() for file in files if file.is_file() and not file.name.startswith(".snakemake")}
    return {file.relative_to(layout.root): (status.st_size, status.st_mtime_ns) for file, status in found.items()}


def _origin(folder: Path) -> object:
    with suppress(OSError, ValueError, KeyError, TypeError):
        return json.loads((folder / MANIFEST).read_bytes())["origin"]
    return None


def _link(file: Path, link: Path) -> None:
    link.parent.mkdir(parents=True, exist_ok=True)
    try:
        os.link(file, link)
    except OSError:  # Some file systems have no hard links.
        shutil.copy2(file, link)


def _lease(version: Layout) -> int | None:
    try:
        lease = os.open(version.root / LEASE, os.O_RDONLY)
    except OSError:
        return None
    # A folder that was copied to a file system without locks has no runs to fear.
    with suppress(OSError):
        fcntl.flock(lease, fcntl.LOCK_SH)
    return lease


def _delete_unless_read(version: Path) -> None:
    with suppress(OSError), (version / LEASE).open("a") as lease:
        fcntl.flock(lease, fcntl.LOCK_EX | fcntl.LOCK_NB)
        shutil.rmtree(version, ignore_errors=True)


def _timestamp(nanoseconds: int) -> str:
    seconds, rest = divmod(nanoseconds, 10**9)
    return f"{time.strftime('%Y%m%dT%H%M%S', time.gmtime(seconds))}.{rest // 10**6:03d}Z"

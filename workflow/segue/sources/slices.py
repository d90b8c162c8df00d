"""Finding the MPD's JSON files, in a zip or a folder, and reading their bytes."""

import re
import zipfile
import zlib
from collections import defaultdict
from pathlib import Path
from typing import NamedTuple

from segue.errors import InputError

SLICE_NAME = re.compile(r"mpd\.slice\.(\d+)-\d+.*\.json")
SLICE_SIZE = 1000
# An MPD slice has 33 MB and the challenge set 130 MB.
LARGEST_FILE = 2**30


class File(NamedTuple):
    """`name` is relative to the source. `version` is a zip member's CRC, or a file's time."""

    name: str
    size: int
    version: int


def list_files(source: Path) -> list[File]:
    if source.suffix.lower() == ".zip":
        with _open_zip(source) as archive:
            files = [File(m.filename, m.file_size, m.CRC) for m in archive.infolist()]
    else:
        folder, paths = (source, source.rglob("*.json")) if source.is_dir() else (source.parent, [source])
        files = [File(str(p.relative_to(folder)), p.stat().st_size, p.stat().st_mtime_ns) for p in paths]
    return sorted(file for file in files if not Path(file.name).name.startswith("."))


def batches(source: Path, slices_per_batch: int) -> dict[int, list[File]]:
    """The slices by batch. A slice's batch follows from its name, so a new slice disturbs no other batch."""
    found = defaultdict(list)
    for file in list_files(source):
        if match := SLICE_NAME.fullmatch(Path(file.name).name):
            found[int(match[1]) // (SLICE_SIZE * slices_per_batch)].append(file)
        elif file.name == source.name:
            found[0].append(file)
    if not found:
        raise InputError(f"{source} holds no MPD slices (files named mpd.slice.A-B.json)")
    return dict(sorted(found.items()))


def label(source: Path, file: File) -> str:
    return str(source if file.name == source.name else source / file.name)


def read_bytes(source: Path, file: File) -> bytes:
    if file.size > LARGEST_FILE:
        raise InputError(
            f"{label(source, file)} has {file.size:,} bytes; the limit for one JSON file is {LARGEST_FILE:,}"
        )
    try:
        if source.suffix.lower() != ".zip":
            return Path(label(source, file)).read_bytes()
        with _open_zip(source) as archive, archive.open(file.name) as member:
            return member.read(file.size + 1)
    except (OSError, EOFError, RuntimeError, zipfile.BadZipFile, zlib.error) as error:
        raise InputError(f"{label(source, file)} cannot be read: {error}") from None


def _open_zip(source: Path) -> zipfile.ZipFile:
    try:
        return zipfile.ZipFile(source)
    except zipfile.BadZipFile:
        raise InputError(f"{source} is not a whole zip file; was its download cut short?") from None

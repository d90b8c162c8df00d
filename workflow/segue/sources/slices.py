"""Finding the MPD's JSON files, in a zip or a folder, and reading their bytes."""

import os
import re
import zipfile
import zlib
from collections import defaultdict
from pathlib import Path
from typing import NamedTuple

from segue.errors import InputError

SLICE_NAME = re.compile(r"mpd\.slice\.(\d+)-\d+.*\.json")
JSON_NAME = re.compile(r"[^.].*\.json")
SLICE_SIZE = 1000
# An MPD slice has 33 MB and the challenge set 130 MB.
LARGEST_FILE = 2**30


class File(NamedTuple):
    """`name` is relative to the source. `version` is a zip member's CRC, or a file's time."""

    name: str
    size: int
    version: int


def list_files(source: Path, names: re.Pattern[str] = SLICE_NAME) -> list[File]:
    """The files of a folder or zip that have such names; of any other source, itself."""
    try:
        if source.is_dir():
            # Unlike rglob, walk passes over the folders that vanish when `results` lies in the source.
            paths = [Path(top, name) for top, _, held in os.walk(source) for name in filter(names.fullmatch, held)]
            return sorted(_file(path, source) for path in paths)
        if not _is_zip(source):
            return [_file(source, source.parent)]
        with _open_zip(source) as archive:
            members = [member for member in archive.infolist() if names.fullmatch(Path(member.filename).name)]
        return sorted(File(member.filename, member.file_size, member.CRC) for member in members)
    except OSError as error:
        raise InputError(f"{error.filename or source} cannot be read: {error.strerror}") from None


def batches(source: Path, slices_per_batch: int) -> dict[int, list[File]]:
    """The slices by batch. A slice's batch follows from its name, so a new slice disturbs no other batch."""
    found = defaultdict(list)
    for file in list_files(source):
        match = SLICE_NAME.fullmatch(Path(file.name).name)
        found[int(match[1]) // (SLICE_SIZE * slices_per_batch) if match else 0].append(file)
    if not found:
        raise InputError(f"{source} holds no MPD slices (files named mpd.slice.A-B.json) and no Parquet files")
    return dict(sorted(found.items()))


def challenge_file(source: Path) -> File:
    files = list_files(source, JSON_NAME)
    files = [file for file in files if Path(file.name).name == "challenge_set.json"] or files
    if len(files) != 1:
        raise InputError(f"{source} should hold one challenge_set.json, but has {len(files)} JSON files")
    return files[0]


def label(source: Path, file: File) -> str:
    return str(source if file.name == source.name else source / file.name)


def read_bytes(source: Path, file: File) -> bytes:
    if file.size > LARGEST_FILE:
        raise InputError(
            f"{label(source, file)} has {file.size:,} bytes; the limit for one JSON file is {LARGEST_FILE:,}"
        )
    try:
        if not _is_zip(source):
            return Path(label(source, file)).read_bytes()
        with _open_zip(source) as archive, archive.open(file.name) as member:
            return member.read(file.size + 1)
    except (OSError, EOFError, RuntimeError, zipfile.BadZipFile, zlib.error) as error:
        raise InputError(f"{label(source, file)} cannot be read: {error}") from None


def _file(path: Path, folder: Path) -> File:
    status = path.stat()
    return File(str(path.relative_to(folder)), status.st_size, status.st_mtime_ns)


def _is_zip(source: Path) -> bool:
    return source.suffix.lower() == ".zip" and source.is_file()


def _open_zip(source: Path) -> zipfile.ZipFile:
    try:
        return zipfile.ZipFile(source)
    except zipfile.BadZipFile:
        raise InputError(f"{source} is not a whole zip file; was its download cut short?") from None

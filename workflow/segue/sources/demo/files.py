"""Drawing the demo data, and writing its four files."""

import logging
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Self
from zipfile import ZIP_DEFLATED, ZipFile, ZipInfo

import numpy as np
from isal import isal_zlib

from segue.progress import progress
from segue.sources.demo.catalogue import artist_genres, audio_features
from segue.sources.demo.documents import Documents
from segue.sources.demo.playlists import Playlists, draw_slice
from segue.sources.demo.universe import Keys, Universe, albums_of, artists_of
from segue.sources.slices import SLICE_SIZE

log = logging.getLogger(__name__)


@dataclass(frozen=True)
class Demo:
    universe: Universe
    slices: list[Playlists]

    @classmethod
    def draw(cls, playlists: int, seed: int, threads: int) -> Self:
        universe, firsts = Universe(seed), range(0, playlists, SLICE_SIZE)
        with ThreadPoolExecutor(threads) as pool:
            return cls(universe, list(pool.map(lambda first: draw_slice(universe, first, playlists), firsts)))

    @cached_property
    def tally(self) -> tuple[Keys, Keys]:
        """The distinct tracks in order, and their numbers of entries."""
        return np.unique(np.concatenate([each.tracks for each in self.slices]), return_counts=True)

    def counts(self) -> dict[str, int]:
        tracks, entries = self.tally
        return {
            "playlists": sum(len(each.lengths) for each in self.slices),
            "entries": int(entries.sum()),
            "tracks": len(tracks),
            "albums": len(np.unique(albums_of(tracks))),
            "artists": len(np.unique(artists_of(tracks))),
            "titles": len(set().union(*(each.titles for each in self.slices))),
            "entries of the top track": int(entries.max()),
            "tracks that occur once": int((entries == 1).sum()),
        }

    def write(
        self, mpd: Path, challenge_set: Path, features: Path, genres: Path, *, challenge: int, threads: int
    ) -> None:
        log.info("synthetic data: %s", self.counts())
        catalogue, _ = self.tally
        audio_features(self.universe, catalogue).write_csv(features, float_precision=3)
        artist_genres(self.universe, catalogue).write_csv(genres)
        documents = Documents.of(self.universe, catalogue)
        challenge_set.write_bytes(documents.challenge(challenge))
        write_zip(mpd, lambda n: documents.slice(n * SLICE_SIZE, self.slices[n]), len(self.slices), threads)


def write_zip(path: Path, member: Callable[[int], tuple[str, bytes]], count: int, threads: int) -> None:
    """`zipfile` deflates on one thread, and slowly. Here it only writes the headers and the directory."""

    def deflate(number: int) -> tuple[ZipInfo, bytes]:
        name, text = member(number)
        info, packed = ZipInfo(name), isal_zlib.compress(text, 2, wbits=-15)
        info.compress_type, info.external_attr = ZIP_DEFLATED, 0o644 << 16
        info.file_size, info.compress_size, info.CRC = len(text), len(packed), isal_zlib.crc32(text)
        return info, packed

    # A few at a time, lest a slow disk leave the whole archive waiting in memory.
    groups = [range(count)[start : start + 8 * threads] for start in range(0, count, 8 * threads)]
    with ThreadPoolExecutor(threads) as pool, path.open("wb") as file, ZipFile(file, "w") as archive:
        members = (each for group in groups for each in pool.map(deflate, group))
        for info, packed in progress(members, "slices", count):
            info.header_offset = file.tell()
            file.writelines([info.FileHeader(), packed])
            archive.filelist.append(info)
            archive.start_dir = file.tell()

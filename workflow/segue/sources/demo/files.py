"""Writing the four demo files."""

import logging
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from zipfile import ZIP_DEFLATED, ZipFile, ZipInfo

from isal import isal_zlib
from tqdm import tqdm

from segue.sources.demo.catalogue import artist_genres, audio_features
from segue.sources.demo.documents import Documents
from segue.sources.demo.playlists import catalogue_of, draw_slice
from segue.sources.demo.universe import Universe
from segue.sources.slices import SLICE_SIZE

log = logging.getLogger(__name__)


def write_demo(
    mpd: Path,
    challenge_set: Path,
    features: Path,
    genres: Path,
    *,
    playlists: int,
    challenge: int,
    seed: int,
    threads: int,
) -> None:
    universe, firsts = Universe(seed), range(0, playlists, SLICE_SIZE)
    with ThreadPoolExecutor(threads) as pool:
        slices = list(pool.map(lambda first: draw_slice(universe, first, playlists), firsts))
    catalogue = catalogue_of(slices)
    entries = sum(len(each.tracks) for each in slices)
    log.info("drew %d synthetic playlists with %d entries of %d tracks", playlists, entries, len(catalogue))
    audio_features(universe, catalogue).write_csv(features, float_precision=3)
    artist_genres(universe, catalogue).write_csv(genres)
    documents = Documents.of(universe, catalogue)
    challenge_set.write_bytes(documents.challenge(challenge))
    write_zip(mpd, lambda number: documents.slice(firsts[number], slices[number]), len(slices), threads)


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
        for info, packed in tqdm(members, "slices", count, delay=10, mininterval=10):
            info.header_offset = file.tell()
            file.writelines([info.FileHeader(), packed])
            archive.filelist.append(info)
            archive.start_dir = file.tell()

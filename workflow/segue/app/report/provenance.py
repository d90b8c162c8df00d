"""What a run was made from: its files and packages."""

import hashlib
import platform
from collections.abc import Mapping
from concurrent.futures import ThreadPoolExecutor
from importlib.metadata import distributions
from pathlib import Path

import polars as pl

from segue.hashing import file_checksum
from segue.sources.slices import list_files
from segue.sources.tables.folders import parquet_files

PACKAGES = (
    *("segue", "snakemake", "numpy", "scipy", "polars", "numba", "implicit", "optuna"),
    *("nltk", "rapidfuzz", "torch", "scikit-learn", "annoy"),
)


def versions() -> pl.DataFrame:
    installed = [(name, each.version) for name in PACKAGES for each in list(distributions(name=name))[:1]]
    return pl.DataFrame([("python", platform.python_version()), *installed], ["package", "version"], orient="row")


def checksums(inputs: Mapping[str, Path], threads: int) -> pl.DataFrame:
    """Each input's SHA-256. A folder's is that of its files' checksums, one a line, in the order of their paths."""
    rows = []
    with ThreadPoolExecutor(threads) as pool:
        for key, path in inputs.items():
            files = [path / file.name for file in list_files(path) or parquet_files(path)] if path.is_dir() else [path]
            sums = list(pool.map(file_checksum, files))
            listing = "".join(f"{each}\n" for each in sums)
            checksum = hashlib.sha256(listing.encode()).hexdigest() if path.is_dir() else sums[0]
            rows.append((key, path.name, len(files), sum(file.stat().st_size for file in files), checksum))
    return pl.DataFrame(rows, ["input", "name", "files", "bytes", "sha256"], orient="row")

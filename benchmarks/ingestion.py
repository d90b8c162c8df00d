"""Slices a second, from JSON to a corpus in Parquet, once the processes have started.

python -m benchmarks.ingestion SLICES
"""

import multiprocessing
import os
import sys
import tempfile
import time
from pathlib import Path

from segue.data.parts import assemble
from segue.sources.mpd import read_slices
from segue.sources.slices import batches


def convert(source, files, folder):
    read_slices(source, files).save(folder)


def main():
    source, cores = Path(sys.argv[1]), os.process_cpu_count()
    files = [file for batch in batches(source, 1).values() for file in batch]
    with multiprocessing.get_context("spawn").Pool(cores) as pool, tempfile.TemporaryDirectory() as scratch:
        jobs = [(source, files[i::cores], Path(scratch, str(i))) for i in range(min(cores, len(files)))]
        pool.starmap(convert, jobs)
        started = time.perf_counter()
        pool.starmap(convert, jobs)
        assemble([folder for *_, folder in jobs]).save(Path(scratch, "corpus"))
        seconds = time.perf_counter() - started
    print(f"{len(files)} slices in {seconds:.2f} s on {cores} cores: {len(files) / seconds:.1f} a second")


if __name__ == "__main__":
    main()

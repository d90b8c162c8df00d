"""Every feature through the workflow, the library, the commands and the API, on fresh synthetic data of each size.

python -m benchmarks.every_feature FOLDER [--playlists N ...] [--configfile FILE ...]

Each target's time is what it adds to those before it. Memory is that of all processes together, mapped files
included, and disk that of the inputs and results together; both are the most seen, looking once a second.
"""

import argparse
import contextlib
import os
import subprocess
import sys
import time
from pathlib import Path

import psutil

ROOT = Path(__file__).parent.parent
# The demo, to which the generator was fitted, has seed 0.
SEED = 7
MEMORY_MB = 16_000
# So many of the corpus's playlists are enough to time the recommendations for all.
RECOMMENDED = 50_000
INPUTS = {
    "playlists": "mpd.zip",
    "challenge": "challenge_set.json",
    "audio_features": "audio_features.csv",
    "artist_genres": "artist_genres.csv",
}
TARGETS = {
    "Parquet": "{}/corpora/full",
    "switch": "{}/submissions/switch.csv.gz",
    "main": "{}/submissions/main.csv.gz",
    "everything else": "all",
    "nothing to do": "all",
}


def start(module, *arguments, **options):
    return subprocess.Popen([sys.executable, "-m", module, *map(str, arguments)], cwd=ROOT, **options)


def finish(process):
    if process.wait():
        sys.exit(f"failed: {' '.join(process.args)}")


def total(size, things):
    """Processes end and files move while they are counted."""
    found = 0
    for thing in things:
        with contextlib.suppress(psutil.Error, FileNotFoundError):
            found += size(thing)
    return found


def watch(process, folder):
    """Seconds until the process ends, and the most bytes of memory and of disk."""
    started, memory, disk, top = time.perf_counter(), 0, 0, psutil.Process(process.pid)
    while True:
        files = (Path(parent, name) for parent, _, names in os.walk(folder) for name in names)
        disk = max(disk, total(os.path.getsize, files))
        if process.poll() is not None:
            return time.perf_counter() - started, memory, disk
        memory = max(memory, total(lambda each: each.memory_info().rss, [top, *top.children(recursive=True)]))
        with contextlib.suppress(subprocess.TimeoutExpired):
            process.wait(1)


def time_targets(folder, configfiles):
    results = folder / "results"
    flags = ["--cores", "all", "--resources", f"mem_mb={MEMORY_MB}", "--config", f"results={results}"]
    flags += [f"{key}={folder / name}" for key, name in INPUTS.items()]
    flags += ["--configfile", *configfiles] if configfiles else []
    with (folder / "snakemake.log").open("w") as log:
        for name, target in TARGETS.items():
            process = start("snakemake", *flags, "--", target.format(results), stdout=log, stderr=log)
            seconds, memory, disk = watch(process, folder)
            finish(process)
            print(f"{name:26}{seconds:8.1f} s{memory / 1e9:7.1f} GB of memory{disk / 1e9:7.1f} GB of disk", flush=True)


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("folder", type=Path, help="must not exist yet")
    parser.add_argument("--playlists", type=int, nargs="+", default=[10_000, 100_000])
    parser.add_argument("--configfile", type=os.path.abspath, nargs="+", default=[])
    options = parser.parse_args()
    if options.folder.exists():
        parser.error(f"{options.folder} exists, and its finished jobs would not be timed")
    for size in options.playlists:
        folder, challenge = options.folder.resolve() / str(size), max(100, size // 100)
        finish(start("benchmarks.generate", folder, "--playlists", size, "--challenge", challenge, "--seed", SEED))
        time_targets(folder, options.configfile)
        finish(start("benchmarks.interfaces", folder / "results"))
        finish(start("benchmarks.recommending", folder / "results", "--playlists", min(size, RECOMMENDED)))
        queries = ["--queries", min(size // 10, 2000)]
        finish(start("benchmarks.refresh", folder / "results", folder / "nightly", *queries, "--no-rebuild"))
        finish(start("benchmarks.library", folder / "nightly"))


if __name__ == "__main__":
    main()

"""Every feature through the workflow, the command line and the page, on fresh synthetic data of each size.

python -m benchmarks.every_feature FOLDER [--playlists N ...] [--configfile FILE ...]

Each target's time is what it adds to those before it.
"""

import argparse
import subprocess
import sys
import time
from pathlib import Path

ROOT = Path(__file__).parent.parent
# The demo, to which the generator was fitted, has seed 0.
SEED = 7
INPUTS = {
    "playlists": "mpd.zip",
    "challenge": "challenge_set.json",
    "audio_features": "audio_features.csv",
    "artist_genres": "artist_genres.csv",
}
TARGETS = [
    "{}/corpora/full",
    "{}/submissions/switch.csv.gz",
    "{}/submissions/main.csv.gz",
    "evaluate",
    "discover",
    "all",
    "all",
]


def run(module, *arguments, **options):
    started = time.perf_counter()
    subprocess.run([sys.executable, "-m", module, *map(str, arguments)], check=True, cwd=ROOT, **options)
    return time.perf_counter() - started


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("folder", type=Path, help="must not exist yet")
    parser.add_argument("--playlists", type=int, nargs="+", default=[10_000, 100_000])
    parser.add_argument("--configfile", nargs="+", default=[])
    options = parser.parse_args()
    if options.folder.exists():
        parser.error(f"{options.folder} exists, and its finished jobs would not be timed")
    for size in options.playlists:
        folder = options.folder.resolve() / str(size)
        run("benchmarks.generate", folder, "--playlists", size, "--challenge", max(100, size // 100), "--seed", SEED)
        results = folder / "results"
        config = ["--config", f"results={results}", *(f"{key}={folder / name}" for key, name in INPUTS.items())]
        config += ["--configfile", *options.configfile] if options.configfile else []
        with (folder / "snakemake.log").open("w") as log:
            for target in TARGETS:
                seconds = run(
                    "snakemake", "--cores", "all", *config, "--", target.format(results), stdout=log, stderr=log
                )
                print(f"{target.format('RESULTS'):40}{seconds:8.1f} s", flush=True)
        run("benchmarks.interfaces", results)


if __name__ == "__main__":
    main()

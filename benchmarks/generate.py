"""Generate synthetic data of any size, and print its counts beside the MPD's.

python -m benchmarks.generate FOLDER --playlists 1000000 --challenge 10000
"""

import argparse
import resource
import time
from pathlib import Path
from tempfile import TemporaryDirectory

from benchmarks.memory import peak_gb
from segue.compiled import thread_count
from segue.errors import InputError
from segue.pipeline.config import load_config
from segue.pipeline.inputs import DEMO_FILES
from segue.sources.demo.files import Demo

MPD = {
    "playlists": 1_000_000,
    "entries": 66_346_428,
    "tracks": 2_262_292,
    "albums": 734_684,
    "artists": 295_860,
    "titles": 92_944,
    "entries of the top track": 46_574,
}


def write(demo, folder, challenge):
    folder.mkdir(parents=True, exist_ok=True)
    with TemporaryDirectory(prefix=".partial", dir=folder) as staging:
        files = [Path(staging, name) for name in DEMO_FILES]
        demo.write(*files, challenge=challenge, threads=thread_count())
        for file in files:
            print(f"{file.name:<26}{file.stat().st_size:>14,} bytes")
            file.rename(folder / file.name)


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("folder", type=Path, nargs="?", help="where to write; without it, only the counts are printed")
    for key in ("playlists", "challenge", "seed"):
        parser.add_argument(f"--{key}", type=int, default=argparse.SUPPRESS, help=f"as the config's demo.{key}")
    given = vars(parser.parse_args())
    folder = given.pop("folder")
    try:
        settings = load_config(Path(__file__).parent.parent, {"demo": given})["demo"]
    except InputError as error:
        parser.error(str(error))
    # The real challenge set and the users' tables go by these names too.
    if folder and (taken := [name for name in DEMO_FILES if (folder / name).exists()]):
        parser.error(f"{folder} already holds {', '.join(taken)}: choose another folder")

    started = time.perf_counter()
    demo = Demo.draw(settings["playlists"], settings["seed"], thread_count())
    for name, count in demo.counts().items():
        print(f"{name:<26}{count:>14,}" + (f"{count / MPD[name]:>8.1%} of the MPD's" if name in MPD else ""))
    if folder:
        write(demo, folder, settings["challenge"])
    usage = resource.getrusage(resource.RUSAGE_SELF)
    print(
        f"synthetic; {time.perf_counter() - started:.1f} s on {thread_count()} threads, "
        f"{usage.ru_utime + usage.ru_stime:.1f} s of CPU, peak {peak_gb():.1f} GB"
    )


if __name__ == "__main__":
    main()

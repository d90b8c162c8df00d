"""Disturb the workflow in every way, and compare its submissions with an undisturbed run's.

python -m benchmarks.faults FOLDER [--kills 20] [--seed 0]

FOLDER must be new. The corpus is a thousand slices of two playlists each.
"""

import argparse
import os
import random
import resource
import subprocess
import sys
import time
from pathlib import Path

import psutil

from tests.support import ROOT, random_playlists, write_challenge, write_slice

METHODS = ["switch", "main"]
RANKER = "{neighbours: 50, candidates: 600, queries: 400, fewest_playlists: 100, neural: {dimensions: 8, epochs: 2}}"
SMALL = f"methods={{als_mf: {{factors: 8}}, title_mf: {{factors: 8}}, main: {RANKER}}}"


class Run:
    """One results folder, and the one command that builds or mends it."""

    def __init__(self, folder, name):
        self.folder, self.results = folder, folder / name
        self.targets = [self.results / f"submissions/{method}.csv.gz" for method in METHODS]
        self.finished, self.redone, self.starts = {}, set(), 0

    def start(self, before_each_job=""):
        self.note_finished()
        (self.folder / "limits.sh").write_text(before_each_job)
        config = ["playlists=slices", "challenge=challenge.json", f"results={self.results}", "slices_per_batch=100"]
        command = [sys.executable, "-m", "snakemake", "-s", ROOT / "Snakefile", "--cores", "2"]
        self.starts += 1
        printed = self.folder / f"{self.results.name}.{self.starts}.txt"
        with printed.open("w") as file:
            process = psutil.Popen(
                [*command, "--config", *config, SMALL, "--", *self.targets],
                cwd=self.folder,
                env=os.environ | {"BASH_ENV": str(self.folder / "limits.sh")},
                stdout=file,
                stderr=subprocess.STDOUT,
            )
        return process, printed

    def note_finished(self):
        for record in self.results.glob("jobs/**/*.json"):
            status = record.stat()
            if status.st_size and self.finished.setdefault(record, status.st_mtime_ns) != status.st_mtime_ns:
                self.redone.add(str(record.relative_to(self.results)))

    def submissions(self):
        return [target.read_bytes() if target.exists() else None for target in self.targets]

    def finish(self, expected):
        """Run to the end, and say whether all is as in the undisturbed run."""
        ended = self.start()[0].wait() == 0
        self.note_finished()
        same, drafts = self.submissions() == expected, list(self.results.rglob("*.partial"))
        print(
            f"  {self.results.name}: {'the same' if same else 'OTHER'} submissions, {len(drafts)} drafts left, "
            f"{len(self.redone)} of {len(self.finished)} finished jobs redone {sorted(self.redone) or ''}"
        )
        return ended and same and not drafts and not self.redone


def write_corpus(folder):
    lists, titles = random_playlists(0, 2000, 3000, 60)
    for number in range(1000):
        write_slice(folder / "slices", 1000 * number, lists[number::1000], titles[number::1000])
    lists, titles = random_playlists(1, 50, 3000, 10)
    write_challenge(folder / "challenge.json", [[], *lists], ["rock", *titles])


def kill(process, alone):
    process.suspend()
    for each in [process, *([] if alone else process.children(recursive=True))]:
        try:
            each.kill()
        except psutil.NoSuchProcess:
            continue
    process.wait()


def kills(folder, expected, count, longest_wait, rng):
    """Every other kill spares the jobs, which then run on beside the next start."""
    verdicts, killed = [], 0
    while killed < count:
        run = Run(folder, f"killed{len(verdicts)}")
        while killed < count:
            process, printed = run.start()
            time.sleep(rng.uniform(0, longest_wait))
            if process.poll() is not None:
                assert process.returncode == 0, f"a run failed by itself: see {printed}"
                break
            kill(process, alone=bool(killed % 2))
            killed += 1
            assert all(found in (None, whole) for found, whole in zip(run.submissions(), expected, strict=True))
            print(f"  kill {killed} with {len(run.finished)} jobs finished before its start", flush=True)
        verdicts.append(run.finish(expected))
    return all(verdicts)


def fails_saying(words, process, printed):
    failed = process.wait() != 0
    messages = [line for line in printed.read_text().splitlines() if line.startswith("segue: ")]
    named = [message for message in messages if words in message]
    print(f"  {named[0] if named else f'NO MESSAGE with {words!r}: see {printed}'}", flush=True)
    return failed and bool(named)


def other_faults(folder, expected):
    run, damaged = Run(folder, "disturbed"), folder / "slices/mpd.slice.777000-777999.json"
    whole = damaged.read_bytes()
    damaged.write_bytes(whole[: len(whole) // 2])
    verdicts = [fails_saying(f"{damaged.name} is cut short", *run.start())]
    damaged.write_bytes(whole)
    verdicts += [fails_saying("could not write", *run.start("ulimit -f 100"))]
    verdicts += [fails_saying("out of memory", *run.start("ulimit -d 200000"))]
    first, printed = run.start()
    while first.poll() is None and "Execute" not in printed.read_text():
        time.sleep(0.1)
    verdicts += [fails_saying("another run is working", *run.start()), first.wait() == 0]
    return run.finish(expected) and all(verdicts)


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("folder", type=lambda text: Path(text).resolve())
    parser.add_argument("--kills", type=int, default=20)
    parser.add_argument("--seed", type=int, default=0)
    arguments = parser.parse_args()
    folder = arguments.folder
    if folder.exists():
        parser.error(f"{folder} exists: name a new folder")

    write_corpus(folder)
    undisturbed = Run(folder, "undisturbed")
    process, printed = undisturbed.start()
    assert process.wait() == 0, f"see {printed}"
    # CPU time, which other work on the machine does not stretch.
    seconds = resource.getrusage(resource.RUSAGE_CHILDREN).ru_utime
    expected = undisturbed.submissions()
    print(f"undisturbed: {seconds:.0f} CPU s\na damaged slice, a failed write, too little memory, two runs", flush=True)
    passed = other_faults(folder, expected)
    print("SIGKILL")
    passed &= kills(folder, expected, arguments.kills, seconds / 3, random.Random(arguments.seed))
    print("passed" if passed else "FAILED")
    sys.exit(not passed)


if __name__ == "__main__":
    main()

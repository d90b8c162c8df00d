"""How much memory and how many threads this process may use, and how a job's process is set up."""

import atexit
import gc
import os
import platform
import re
from pathlib import Path

# Collections of the middle generation that come between two full ones. Python's default is 10.
RARE_FULL_COLLECTIONS = 1000


def usable_memory_mb(root: Path = Path("/")) -> int:
    """The machine's memory, or the lowest limit of the cgroups that hold this process."""
    limits = [os.sysconf("SC_PHYS_PAGES") * os.sysconf("SC_PAGE_SIZE")]
    memberships = root / "proc/self/cgroup"
    for line in memberships.read_text().splitlines() if memberships.exists() else ():
        _, controllers, group = line.split(":", 2)
        if not controllers or "memory" in controllers.split(","):
            mount, name = ("memory", "memory.limit_in_bytes") if controllers else ("", "memory.max")
            leaf = Path(group.lstrip("/"))
            files = (root / "sys/fs/cgroup" / mount / folder / name for folder in (leaf, *leaf.parents))
            limits += [int(text) for file in files if file.exists() and (text := file.read_text().strip()) != "max"]
    return min(limits) // 2**20


def described_machine() -> str:
    """The processor, and the cores and memory that this process may use. Not the host's name, which may be private."""
    listing = Path("/proc/cpuinfo")
    model = re.search(r"^model name\s*: (.+)", listing.read_text() if listing.exists() else "", re.MULTILINE)
    cores = os.process_cpu_count()
    name = model[1].strip() if model else platform.machine()
    return f"{name}, with {cores} core{'s' * (cores != 1)} and {usable_memory_mb() / 1024:.0f} GB"


def prepare_job() -> None:
    """Before a job's script imports anything."""
    _limit_threads()
    # Full collections, while libraries load and as Python exits, find next to nothing and take a third of a short job.
    young, middle, _ = gc.get_threshold()
    gc.set_threshold(young, middle, RARE_FULL_COLLECTIONS)
    atexit.register(gc.freeze)


def _limit_threads() -> None:
    """Snakemake holds OpenMP and BLAS to a job's threads. polars and numba must be told before they load."""
    if threads := os.environ.get("OMP_NUM_THREADS"):
        os.environ.update(POLARS_MAX_THREADS=threads, NUMBA_NUM_THREADS=threads)

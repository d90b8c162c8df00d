"""What every rule's script runs inside: its log, its plain errors, its outputs' safe arrival."""

import errno
import fcntl
import json
import logging
import os
import resource
import shutil
import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from types import SimpleNamespace
from typing import Any

from segue.errors import InputError

log = logging.getLogger("segue")


@dataclass(frozen=True)
class Job:
    """A rule's named inputs and outputs as paths. Outputs move to their place on success."""

    input: Any
    output: Any
    params: Any
    wildcards: Any
    threads: int


@contextmanager
def job() -> Iterator[Job]:
    snakemake = sys.modules["__main__"].snakemake
    started = time.perf_counter()
    _start_log(Path(snakemake.log[0]))
    record = Path(snakemake.params.record)
    record.parent.mkdir(parents=True, exist_ok=True)
    outputs = {name: Path(path) for name, path in snakemake.output.items()}
    staged = {name: path.parent / f".{path.name}.partial" / path.name for name, path in outputs.items()}
    inputs = {name: Path(f) if isinstance(f, str) else list(map(Path, f)) for name, f in snakemake.input.items()}

    with record.open("a") as record_file:
        # A job can outlive a killed workflow: wait for it rather than share its files.
        fcntl.flock(record_file, fcntl.LOCK_EX)
        record_file.truncate(0)
        try:
            for path in staged.values():
                shutil.rmtree(path.parent, ignore_errors=True)
                path.parent.mkdir(parents=True)
            yield Job(
                SimpleNamespace(**inputs),
                SimpleNamespace(**staged),
                snakemake.params,
                snakemake.wildcards,
                snakemake.threads,
            )
            for name, path in outputs.items():
                shutil.rmtree(path, ignore_errors=True)
                staged[name].replace(path)
        except Exception as error:
            _explain(error, snakemake.rule)
            sys.exit(1)
        finally:
            for path in staged.values():
                shutil.rmtree(path.parent, ignore_errors=True)
        json.dump(_record(snakemake, time.perf_counter() - started), record_file)


def _start_log(path: Path) -> None:
    """All messages go to the log file; warnings and errors go to the terminal too."""
    file, terminal = logging.FileHandler(path, "w", "utf-8"), logging.StreamHandler()
    file.setFormatter(logging.Formatter("%(asctime)s %(levelname)s %(message)s"))
    terminal.setFormatter(logging.Formatter("segue: %(message)s"))
    terminal.setLevel(logging.WARNING)
    logging.basicConfig(handlers=[file, terminal], force=True)
    log.setLevel(os.environ.get("SEGUE_LOG_LEVEL", "INFO").upper())


def _explain(error: Exception, rule: str) -> None:
    if isinstance(error, InputError):
        log.error("%s", error)
    elif isinstance(error, MemoryError):
        log.error("%s ran out of memory: %s", rule, error)
    elif isinstance(error, OSError) and error.errno in (errno.ENOSPC, errno.EFBIG, errno.EDQUOT, errno.EROFS):
        log.error("%s could not write its output: %s", rule, error)
    else:
        log.exception("%s failed", rule)


def _record(snakemake: Any, seconds: float) -> dict[str, Any]:
    usage = [resource.getrusage(who) for who in (resource.RUSAGE_SELF, resource.RUSAGE_CHILDREN)]
    return {
        "stamp": snakemake.params.stamp,
        "rule": snakemake.rule,
        "wildcards": dict(snakemake.wildcards.items()),
        "threads": snakemake.threads,
        "seconds": round(seconds, 3),
        "cpu_seconds": round(sum(u.ru_utime + u.ru_stime for u in usage), 3),
        "peak_mb": max(u.ru_maxrss for u in usage) // (2**20 if sys.platform == "darwin" else 2**10),
    }

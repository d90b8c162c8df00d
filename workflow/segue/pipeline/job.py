"""What every rule's script runs inside: its log, its plain errors, its outputs' safe arrival."""

import faulthandler
import fcntl
import json
import logging
import os
import platform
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
from segue.pipeline import ROOT
from segue.pipeline.faults import described, known_cause
from segue.pipeline.folder import check_run
from segue.pipeline.machine import described_machine
from segue.pipeline.records import input_origins, output_sizes, record_file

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
    results = Path(snakemake.params.results)
    record = record_file(results, snakemake.params.job_name)
    outputs = {name: Path(path) for name, path in snakemake.output.items()}
    inputs = {name: Path(f) if isinstance(f, str) else list(map(Path, f)) for name, f in snakemake.input.items()}
    try:
        _start_log(Path(snakemake.log[0]))
        _check_library(Path(snakemake.scriptdir))
        record.parent.mkdir(parents=True, exist_ok=True)
        with record.open("a") as open_record:
            # A job can outlive a killed workflow: wait for it rather than share its files.
            fcntl.flock(open_record, fcntl.LOCK_EX)
            check_run(results)
            open_record.truncate(0)
            started = time.perf_counter()
            with _staged(outputs) as staged:
                yield Job(SimpleNamespace(**inputs), staged, snakemake.params, snakemake.wildcards, snakemake.threads)
                check_run(results)
            json.dump(_record(snakemake, results, time.perf_counter() - started), open_record)
    except KeyboardInterrupt, SystemExit:
        raise
    except BaseException as error:  # A panic in polars is no Exception.
        _explain(error, snakemake.rule)
        sys.exit(1)


@contextmanager
def _staged(outputs: dict[str, Path]) -> Iterator[SimpleNamespace]:
    staged = {name: path.parent / f".{path.name}.partial" / path.name for name, path in outputs.items()}
    try:
        for path in staged.values():
            shutil.rmtree(path.parent, ignore_errors=True)
            path.parent.mkdir(parents=True)
        yield SimpleNamespace(**staged)
        for name, path in outputs.items():
            shutil.rmtree(path, ignore_errors=True)
            staged[name].replace(path)
    finally:
        for path in staged.values():
            shutil.rmtree(path.parent, ignore_errors=True)


def _check_library(scripts: Path) -> None:
    """Otherwise the stamp would vouch for code that never ran."""
    if not scripts.samefile(ROOT / "workflow/scripts"):
        raise InputError(f"the jobs of {scripts.parent} find another segue first, in {ROOT}; uninstall that one")


def _start_log(path: Path) -> None:
    """All messages go to the log file; warnings go to the terminal too. The run reads out a last word as it ends."""
    file = path.open("a", encoding="utf-8", errors="backslashreplace")
    file.truncate(0)
    # Native code writes its last words to descriptor 2 before it aborts, so that becomes the log.
    sys.stderr = os.fdopen(os.dup(2), "w", buffering=1, errors="backslashreplace")
    os.dup2(file.fileno(), 2)
    faulthandler.enable(2)
    full, terminal = logging.StreamHandler(file), logging.StreamHandler()
    full.setFormatter(logging.Formatter("%(asctime)s %(levelname)s %(message)s"))
    terminal.setFormatter(logging.Formatter("segue: %(message)s"))
    terminal.addFilter(lambda record: logging.WARNING <= record.levelno < logging.CRITICAL)
    logging.basicConfig(handlers=[full, terminal], force=True)
    # A full disk takes the log too, and must not bury the terminal's message in tracebacks.
    logging.raiseExceptions = False
    log.setLevel(os.environ.get("SEGUE_LOG_LEVEL", "INFO").upper())
    # Whatever the level, so that an empty log means a job that never began.
    full.emit(logging.makeLogRecord({"levelname": "INFO", "msg": f"began on {platform.node()}"}))


def _explain(error: BaseException, rule: str) -> None:
    """A job's last word is its log's only critical line."""
    if isinstance(error, InputError):
        log.critical("%s", error)
    elif cause := known_cause(described(error)):
        log.info("where it happened", exc_info=error)
        log.critical("%s %s", rule, cause)
    else:
        log.critical("%s failed", rule, exc_info=error)


def _record(snakemake: Any, results: Path, seconds: float) -> dict[str, Any]:
    usage = [resource.getrusage(who) for who in (resource.RUSAGE_SELF, resource.RUSAGE_CHILDREN)]
    return {
        "stamp": snakemake.params.stamp,
        "rule": snakemake.params.job_name.partition("/")[0],
        "wildcards": dict(snakemake.wildcards.items()),
        "threads": snakemake.threads,
        "seconds": round(seconds, 3),
        "ended": round(time.time(), 3),
        "machine": described_machine(),
        "cpu_seconds": round(sum(u.ru_utime + u.ru_stime for u in usage), 3),
        "peak_mb": max(u.ru_maxrss for u in usage) // (2**20 if sys.platform == "darwin" else 2**10),
        "inputs": [os.path.relpath(path, results) for path in snakemake.input if Path(path).is_relative_to(results)],
        "origins": input_origins(results, map(Path, snakemake.input)),
        "outputs": output_sizes(results, map(Path, snakemake.output)),
    }

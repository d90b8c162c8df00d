"""Why a job failed, from its log: its own last word, or the signs of one that died without any."""

import re
import resource
from pathlib import Path

from segue.pipeline.faults import AGAIN, known_cause

LAST_WORD = re.compile(r"^\S+ \S+ CRITICAL (.*)", re.MULTILINE | re.DOTALL)
# Our own lines begin with a date. The others come from native code.
NATIVE_LINE = re.compile(r"^(?!\d{4}-\d\d-\d\d ).+", re.MULTILINE)
CRASH = re.compile(r"^Fatal Python error: (.*)", re.MULTILINE)


def cause_of_failure(rule: str, log: Path, on_this_terminal: bool) -> str:
    text = log.read_text(errors="replace") if log.exists() else ""
    if said := LAST_WORD.search(text):
        return f"{said[1].rstrip()} (log: {log})"
    if cause := known_cause("\n".join(NATIVE_LINE.findall(text))) or _unwritable(log):
        return f"{rule} {cause}"
    if not text:
        where = "above" if on_this_terminal else "in Slurm's status or log, named above"
        return f"{rule} stopped before its work began; the reason is {where}.{_memory_limit()}"
    if crash := CRASH.search(text):
        return f"{rule} crashed in native code ({crash[1]}; log: {log}).{_memory_limit()}"
    killer = "the system does when memory runs out" if on_this_terminal else "Slurm does when memory or time runs out"
    return f"{rule} was killed, as {killer}. If so, give it more, and {AGAIN}"


def _unwritable(log: Path) -> str | None:
    """On a full disk a job cannot log that it is full."""
    probe = log.with_suffix(".probe")
    try:
        probe.write_bytes(bytes(2**12))
    except OSError as error:
        return known_cause(f"{type(error).__name__}: {error.strerror}")
    finally:
        if probe.exists():
            probe.unlink()
    return None


def _memory_limit() -> str:
    limits = {resource.getrlimit(kind)[0] for kind in (resource.RLIMIT_AS, resource.RLIMIT_DATA)}
    limits.discard(resource.RLIM_INFINITY)
    return f" It may have run out of memory, which ulimit holds to {min(limits) // 2**20:,} MB." if limits else ""

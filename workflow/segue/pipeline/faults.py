"""Telling a failed write and exhausted memory from other failures, whichever library met them.

Only the text is common to all: polars and torch raise errors of their own, and native code aborts.
"""

import re

AGAIN = "run the same command again"
CAUSES = {
    r"No space left on device|File too large|Disk quota exceeded|Read-only file system|disk is full"
    r"|Not enough free space|\d+ requested and \d+ written|file write failed|unexpected pos \d+|iostream error": (
        f"could not write its output ({{}}). Make room or lift the limit, and {AGAIN}"
    ),
    r"MemoryError|out of memory|can(not|'t) allocate memory|memory allocation .*failed|bad_alloc"
    r"|failed to map segment": f"ran out of memory ({{}}). Give it more memory or fewer cores, and {AGAIN}",
    r"can't start new thread|(spawn|creat).*thread|thread creation failed|pthread_create": (
        f"ran out of memory or of threads ({{}}). Give it more memory or fewer cores, and {AGAIN}"
    ),
    r"^PermissionError": f"was denied a file ({{}}). Mend its permissions, and {AGAIN}",
}


def known_cause(text: str) -> str | None:
    """What to say after a job's name, if a line of `text` shows a fault of the machine."""
    for signs, advice in CAUSES.items():
        if found := re.search(rf"^.*({signs}).*$", text, re.IGNORECASE | re.MULTILINE):
            return advice.format(found[0].strip()[:300].rstrip(":."))
    return None


def described(error: BaseException | None) -> str:
    """An error and those that led to it, the first cause first."""
    if error is None:
        return ""
    return f"{described(error.__cause__ or error.__context__)}\n{type(error).__name__}: {error}".strip()

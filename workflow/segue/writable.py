"""Whether a cache can be kept in a folder."""

import tempfile
from pathlib import Path


def is_writable(folder: Path) -> bool:
    """It makes the folder. Only a trial tells, for permissions show neither a read-only mount nor a quota."""
    try:
        folder.mkdir(parents=True, exist_ok=True)
        tempfile.TemporaryFile(dir=folder).close()
    except OSError:
        return False
    return True

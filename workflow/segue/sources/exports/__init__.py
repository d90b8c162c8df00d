"""One playlist from an export or from pasted lines: what it asks for, before any corpus is seen."""

from segue.sources.exports.entries import (
    LARGEST_EXPORT,
    LONGEST_TEXT,
    MOST_TRACKS,
    ChoiceNeededError,
    Export,
    Wanted,
)
from segue.sources.exports.pasted import NOT_UNDERSTOOD
from segue.sources.exports.reading import listed_export, read_export
from segue.sources.tables.faults import Skipped

__all__ = [
    "LARGEST_EXPORT",
    "LONGEST_TEXT",
    "MOST_TRACKS",
    "NOT_UNDERSTOOD",
    "ChoiceNeededError",
    "Export",
    "Skipped",
    "Wanted",
    "listed_export",
    "read_export",
]

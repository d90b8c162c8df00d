"""Refusing to refresh on an export that was cut short. Such a file is valid, so no reader can tell."""

from pathlib import Path

from segue.data import served
from segue.data.corpus import Corpus
from segue.errors import InputError

LEAST_SHARE_KEPT = 0.75


def check_shrinkage(corpus: Corpus, results: Path) -> None:
    """Against the corpus that the folder serves."""
    version = served.open_served(results)
    if not version.layout.corpus().exists():  # A folder without versions has just lost it to this job.
        return
    former = Corpus.load(version.layout.corpus())
    before, now = (int(each.playlist_lengths.sum()) for each in (former, corpus))
    if now < LEAST_SHARE_KEPT * before:
        raise InputError(
            f"there are {corpus.size:,} playlists with {now:,} entries, down from {former.size:,} with {before:,}, "
            "so the export may have been cut short. If so many are really gone, run once with replace=true in "
            "place of refresh=true, which trains anew"
        )

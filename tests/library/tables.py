"""A user's tables, in ids whose order differs from the corpus's own, and the manual's examples."""

import re

import polars as pl

from tests.support import ROOT, random_playlists

LISTS, TITLES = random_playlists(3, 150, 620, 30)


def table_of(lists, titles, first_id=0):
    rows = [
        (first_id + 7 * (len(lists) - place), title, 5 * track, f"Song {track}", f"Artist {track // 12}")
        for place, (tracks, title) in enumerate(zip(lists, titles, strict=True))
        for track in tracks
    ]
    return pl.DataFrame(rows, ["playlist_id", "playlist_name", "track_id", "track_name", "artist_name"], orient="row")


def manual_example(containing):
    blocks = re.findall(r"```python\n(.*?)```", (ROOT / "docs/library.md").read_text(), re.S)
    return next(block for block in blocks if containing in block)


PLAYLISTS = table_of(LISTS, TITLES)
QUERIES = table_of([LISTS[0][:3], LISTS[1][:1], [9999]], ["rock", "party", "gym"], 5000)

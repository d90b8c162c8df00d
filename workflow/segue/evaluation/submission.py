"""The challenge's submission format and its rules."""

from pathlib import Path

import numpy as np
import polars as pl
from isal import igzip

from segue.data.corpus import Corpus
from segue.data.queries import Queries
from segue.data.ranking import DEPTH, Ranking
from segue.errors import InputError

SYNTHETIC_NOTE = "# synthetic: made from generated demo data\n"


def first_breach(tracks: np.ndarray, queries: Queries) -> tuple[int, str] | None:
    """The first query whose list breaks a rule, and how."""
    ordered = np.sort(tracks, axis=1)
    seeds = queries.seed_sets
    listed = (ordered + np.arange(len(tracks))[:, None] * seeds.width).ravel()
    wanted = seeds.pairs
    seeded = listed[np.minimum(np.searchsorted(listed, wanted), len(listed) - 1)] == wanted
    breaches = {
        f"has fewer than {DEPTH} tracks": (ordered[:, 0] < 0) | (tracks.shape[1] != DEPTH),
        "repeats a track": (ordered[:, 1:] == ordered[:, :-1]).any(axis=1),
        "holds one of its seeds": seeds.sums(seeded) > 0,
    }
    return min(
        ((int(rows.argmax()), how) for how, rows in breaches.items() if rows.any()), default=None, key=lambda b: b[0]
    )


def write_submission(
    path: Path, ranking: Ranking, queries: Queries, corpus: Corpus, team: str, track: str | None, email: str
) -> None:
    """`track` is the 2018 challenge's main or creative. AIcrowd's rerun has none."""
    if breach := first_breach(ranking.tracks, queries):
        warm = np.count_nonzero(corpus.track_counts)
        too_small = warm < DEPTH + queries.seed_sets.lengths[breach[0]]
        cause = f": the corpus is too small, with {warm} tracks, seeds included" if too_small else ""
        raise InputError(f"no submission written: playlist {queries.playlists['pid'][breach[0]]} {breach[1]}{cause}")
    uri = pl.first()
    quoted = pl.format('"{}"', uri.str.replace_all('"', '""'))
    cells = (
        corpus.track_uris.to_frame()
        .select(pl.when(uri.str.contains('[,"\r\n]')).then(quoted).otherwise(uri))
        .to_series()
    )
    lists = cells.gather(ranking.tracks.ravel()).reshape((-1, DEPTH)).arr.join(",")
    lines = queries.playlists.select(pl.format("{},{}\n", "pid", lists)).to_series()
    head = ",".join(filter(None, ["team_info", team, track, email])) + "\n" + SYNTHETIC_NOTE * corpus.origin.synthetic
    path.write_bytes(igzip.compress((head + lines.str.join().item()).encode(), mtime=0))

"""Split Polimi or Art of the Mix, and compare the methods on it. docs/evaluation.md says where to get them.

python -m benchmarks.public_corpora polimi|aotm CHECKOUT OUT
"""

import argparse
import hashlib
import random
import zipfile
from pathlib import Path

import numpy as np
import polars as pl

import segue

REPORTING_SEED = 1
PER_KIND = 1000
# The tracks that a query shows, where -1 is all but the last, and the fewest that its playlist has. Long ones are
# scarce, and so are drawn first.
KINDS = pl.DataFrame({"shown": [10, 5, -1, 1], "fewest": [15, 10, 6, 6]})
METHODS = ["main", "tuned", "idf_knn", "rp3beta", "ials", "popularity"]


def read_polimi(checkout):
    """The matrix lists a playlist's tracks by id, so they are shuffled."""
    matrix, rng = np.load(checkout / "raw_data/matrices/urm.npz"), np.random.default_rng(0)
    lists = [rng.permutation(tracks).tolist() for tracks in np.split(matrix["indices"], matrix["indptr"][1:-1])]
    entries = pl.DataFrame({"track_id": lists}).with_row_index("playlist_id").explode("track_id").drop_nulls()
    credits = pl.read_csv(checkout / "raw_data/original_csv/tracks.csv", columns=["track_id", "artist_id", "album_id"])
    return entries.join(credits, "track_id", "left", maintain_order="left").cast(pl.String)


def read_aotm(checkout):
    with zipfile.ZipFile(checkout / "data/AotM.txt.zip") as archive:
        cells = archive.read("AotM.txt").decode().split()
    return pl.DataFrame({"playlist_id": cells[::2], "track_id": cells[1::2]})


READERS = {"polimi": read_polimi, "aotm": read_aotm}


def anonymised(entries):
    """Without repeats, and under track ids that tell nothing."""
    names = {track: f"t{hashlib.md5(track.encode()).hexdigest()[:12]}" for track in entries["track_id"].unique()}
    distinct = entries.unique(["playlist_id", "track_id"], keep="first", maintain_order=True)
    return distinct.with_columns(pl.col("track_id").replace_strict(names))


def drawn_playlists(entries, seed):
    """playlist_id and shown."""
    free = entries.group_by("playlist_id").len().sort("playlist_id")
    free = free[random.Random(seed).sample(range(len(free)), len(free))]
    drawn = []
    for shown, fewest in KINDS.iter_rows():
        drawn.append(free.filter(pl.col("len") >= fewest).head(PER_KIND).select("playlist_id", shown=shown))
        free = free.join(drawn[-1], "playlist_id", "anti", maintain_order="left")
    return pl.concat(drawn)


def split(entries, seed):
    """The tables playlists, queries and answers."""

    def without(playlists):
        return entries.join(playlists, "playlist_id", "anti", maintain_order="left")

    if seed != REPORTING_SEED:
        entries = without(drawn_playlists(entries, REPORTING_SEED))
    drawn = drawn_playlists(entries, seed)
    training = without(drawn)
    tested = entries.join(drawn, "playlist_id", maintain_order="left")
    tested = tested.join(training, "track_id", "semi", maintain_order="left")
    length, shown = pl.len().over("playlist_id"), pl.col("shown")
    tested = tested.with_columns(shown=pl.when(shown < 0).then(length + shown).otherwise(shown))
    tested = tested.filter(shown > 0, shown < length)
    is_seed = pl.int_range(pl.len()).over("playlist_id") < shown
    queries, answers = (tested.filter(part).select("playlist_id", "track_id") for part in (is_seed, ~is_seed))
    return {"playlists": training, "queries": queries, "answers": answers}


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpus", choices=READERS)
    parser.add_argument("source", type=Path, help="the repository's checkout, or its playlists as a CSV table")
    parser.add_argument("out", type=Path)
    parser.add_argument("--seed", type=int, default=REPORTING_SEED)
    parser.add_argument("--methods", nargs="*", default=METHODS)
    options = parser.parse_args()
    source = options.source
    entries = READERS[options.corpus](source) if source.is_dir() else pl.read_csv(source, infer_schema=False)
    tables = split(anonymised(entries), options.seed)
    options.out.mkdir(parents=True, exist_ok=True)
    for name, table in tables.items():
        table.write_csv(options.out / f"{name}.csv")
    if options.methods:
        result = segue.evaluate(methods=options.methods, **tables)
        for name in ("methods", "differences"):
            getattr(result, name).write_csv(options.out / f"{name}.csv")
        gaps = result.differences.filter(method=options.methods[0], category="all", metric="ndcg")
        print(result, gaps.select("method", "against", "playlists", "change", "change_interval"), sep="\n")


if __name__ == "__main__":
    main()

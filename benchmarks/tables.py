"""The cost of reading a playlist table of the MPD's size, and of matching a playlist against it.

python -m benchmarks.tables write FOLDER [PLAYLISTS], then ingest FOLDER, then match FOLDER. The data is synthetic.
`write_rich` in place of `write` adds positions, dates, quotes and accents.
"""

import sys
import time
from functools import partial
from pathlib import Path

import numpy as np
import polars as pl

from benchmarks.memory import peak_gb
from segue.data.corpus import Corpus
from segue.data.parts import assemble
from segue.sources.exports import read_export
from segue.sources.matching import Matcher
from segue.sources.tables.playlists import read_playlists

TRACKS, ARTISTS, LENGTH, STEP = 2_200_000, 300_000, 66, 20_000


def write(folder: Path, playlists: str = "1000000", rich: bool = False) -> None:
    rng = np.random.default_rng(0)
    artists = (ARTISTS * rng.random(TRACKS) ** 1.7).astype(int)
    track, artist = pl.col("track"), pl.col("artist")
    folder.mkdir(parents=True, exist_ok=True)
    with (folder / "playlists.csv").open("wb") as file:
        for first in range(0, int(playlists), STEP):
            rows = np.arange(first * LENGTH, (first + STEP) * LENGTH)
            tracks = (TRACKS * rng.random(len(rows)) ** 5).astype(int)
            table = pl.DataFrame({"pid": rows // LENGTH, "track": tracks, "artist": artists[tracks]})
            place = pl.int_range(pl.len()) % LENGTH
            added_at = pl.from_epoch(1_500_000_000 + pl.col("pid") * 100 + place * 5000).dt.strftime("%FT%TZ")
            table.select(
                "pid",
                *(place.alias("position"), added_at.alias("added_at")) * rich,
                track_id=(track * 2654435761 % 2**32).cast(pl.String).str.zfill(22),
                track_name=pl.format("A Song, Café {}" if rich else "A Song of {}", track),
                artist_name=pl.format("The Band {}", artist),
            ).write_csv(file, include_header=not first)


def ingest(folder: Path) -> None:
    started = time.perf_counter()
    corpus = assemble([read_playlists(folder / "playlists.csv")])
    corpus.save(folder / "corpus")
    print(f"{corpus.playlist_lengths.sum():,} rows, {len(corpus.track_counts):,} tracks")
    print(f"{time.perf_counter() - started:.0f} s, {time.process_time():.0f} CPU s, {peak_gb():.1f} GB at peak")


def match(folder: Path) -> None:
    corpus = Corpus.load(folder / "corpus")
    tracks = corpus.describe_tracks(np.random.default_rng(0).choice(len(corpus.track_counts), 100))
    prolific = np.argsort(-np.bincount(corpus.track_artists))[:100]
    hardest = corpus.describe_tracks(np.unique(corpus.track_artists, return_index=True)[1][prolific])
    forms = {
        "URIs": tracks["uri"],
        "names": tracks["artist"] + " - " + tracks["name"],
        "names by the artists with most tracks": hardest["artist"] + " - " + hardest["name"],
    }
    for form, lines in forms.items():
        export = read_export("\n".join(lines).encode())
        matcher, times = Matcher(Corpus.load(folder / "corpus")), []
        for _ in range(21):
            started = time.perf_counter()
            found = matcher.match(export).found
            times.append(1000 * (time.perf_counter() - started))
        print(f"{len(found)} of 100 {form} found: first call {times[0]:.0f} ms, then {np.median(times[1:]):.1f} ms")


if __name__ == "__main__":
    steps = {"write": write, "write_rich": partial(write, rich=True), "ingest": ingest, "match": match}
    steps[sys.argv[1]](Path(sys.argv[2]), *sys.argv[3:])

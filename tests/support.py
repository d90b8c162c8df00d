"""Small corpora and queries written out by hand, and a way to run the workflow."""

import json
import os
import re
import shutil
import subprocess
import sys
import zipfile
from collections import Counter
from pathlib import Path

import numpy as np
import polars as pl
from hatchling.builders.wheel import WheelBuilder

from segue.data.parts import Part, assemble
from segue.data.queries import Queries
from segue.data.rows import Rows

ROOT = Path(__file__).parent.parent
SHIPPED = ["Snakefile", "config", "resources/genre_terms.txt", "resources/genre_parents.csv"]
WORDS = ["rock", "road trip", "chill", "Chilling", "party", "gym", "sad songs", "summer", "study", "country"]


def uri(track):
    return f"spotify:track:{track:022d}"


def entry(track, pos=0):
    """Track `t` is on album `t // 4` by artist `t // 12`."""
    return {
        "pos": pos,
        "track_uri": uri(track),
        "track_name": f"Track {track}",
        "artist_uri": f"spotify:artist:{track // 12:022d}",
        "artist_name": f"Artist {track // 12}",
        "album_uri": f"spotify:album:{track // 4:022d}",
        "album_name": f"Album {track // 4}",
        "duration_ms": 200_000,
    }


def corpus_of(lists, titles=None, **columns):
    playlists = pl.DataFrame({"pid": range(len(lists)), "title": titles, **columns})
    entries = pl.DataFrame([entry(int(track)) for tracks in lists for track in tracks])
    return assemble([Part.of(playlists, entries, np.array([len(tracks) for tracks in lists]), entries["track_uri"])])


def queries_of(corpus, lists, titles=None):
    seeds = corpus.track_ids(pl.Series([uri(track) for tracks in lists for track in tracks], dtype=pl.String))
    rows = Rows.of([len(tracks) for tracks in lists], seeds, len(corpus.track_counts))
    return Queries.of(pl.DataFrame({"pid": range(len(lists)), "title": titles, "length": None}), rows, rows.places)


def random_playlists(seed, count, tracks, longest):
    """Lists of tracks, each drawn mostly from the range that goes with its title; and the titles."""
    rng = np.random.default_rng(seed)
    themes = rng.integers(len(WORDS), size=count)
    draws = [rng.exponential(tracks / 10, rng.integers(2, longest + 1)).astype(int) for _ in themes]
    lists = [
        ((theme * tracks // len(WORDS) + draw) % tracks).tolist() for theme, draw in zip(themes, draws, strict=True)
    ]
    return lists, [WORDS[theme] for theme in themes]


def write_slice(folder, first, lists, titles):
    playlists = [
        {
            "name": title,
            "pid": pid,
            "modified_at": pid,
            "num_followers": 1,
            "tracks": list(map(entry, tracks, range(len(tracks)), strict=True)),
        }
        for pid, (tracks, title) in enumerate(zip(lists, titles, strict=True), first)
    ]
    folder.mkdir(parents=True, exist_ok=True)
    path = folder / f"mpd.slice.{first}-{first + 999}.json"
    path.write_text(json.dumps({"info": {}, "playlists": playlists}))
    return path


def write_challenge(path, lists, titles):
    playlists = [
        {
            "pid": pid,
            "num_tracks": len(tracks) + 20,
            "num_samples": len(tracks),
            "tracks": list(map(entry, tracks, range(len(tracks)), strict=True)),
        }
        | ({"name": title} if title is not None else {})
        for pid, (tracks, title) in enumerate(zip(lists, titles, strict=True), 1_000_000)
    ]
    path.write_text(json.dumps({"playlists": playlists}))
    return path


def install_wheel(folder):
    """Build the wheel from a clone that holds a user's data, and return the folder that it is unpacked in."""
    source, site = folder / "source", folder / "site-packages"
    (source / "resources").mkdir(parents=True)
    (source / "resources/mpd.zip").write_text("a user's data")
    for name in [*SHIPPED, "workflow", "pyproject.toml", "README.md", "LICENSE", ".gitignore"]:
        (shutil.copytree if (ROOT / name).is_dir() else shutil.copy)(ROOT / name, source / name)
    (wheel,) = WheelBuilder(str(source)).build(directory=str(folder), versions=["standard"])
    with zipfile.ZipFile(wheel) as archive:
        archive.extractall(site)
    shutil.rmtree(source)
    return site


def snakemake(folder, *arguments, root=ROOT, cores=2, env=None, fails=False):
    """Run the workflow of `root` in `folder`, and return all that it printed."""
    command = [
        sys.executable,
        "-m",
        "snakemake",
        "-s",
        root / "Snakefile",
        *(["--cores", cores] if cores else []),
        *arguments,
    ]
    done = subprocess.run(
        list(map(str, command)),
        cwd=folder,
        env=os.environ | (env or {}),
        text=True,
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
    )
    assert (done.returncode != 0) == fails, done.stdout
    return done.stdout


def planned(folder, *arguments, **options):
    """The jobs of a dry run, counted by name: `build_corpus`, `fit_model/full/s_knn`."""
    return Counter(re.findall(r"^\s+log: .*?logs/(.*)\.log$", snakemake(folder, "-n", *arguments, **options), re.M))


def same_ranking(a, b):
    return np.array_equal(a.tracks, b.tracks) and np.array_equal(a.scores, b.scores)


def with_other_hidden_tracks(corpus, queries, answers, training):
    """The corpus with other tracks of `training` in place of the hidden ones."""
    changed = corpus.sequences._replace(ids=corpus.sequences.ids.copy())
    warm, rng = np.flatnonzero(training.track_counts), np.random.default_rng(0)
    for row, playlist in enumerate(queries.playlists["pid"]):
        tracks = changed.row(playlist)
        secret = np.isin(tracks, answers.hidden.row(row))
        tracks[secret] = rng.choice(np.setdiff1d(warm, tracks), secret.sum())
    return corpus.with_sequences(corpus.playlists, changed)


def assert_no_seed_repeat_or_cold_track(ranking, queries, corpus):
    assert np.isfinite(ranking.scores).all()
    for row, tracks in enumerate(ranking.tracks):
        tracks = tracks[tracks >= 0]
        assert len(set(tracks) - set(queries.seeds.row(row))) == len(tracks)
        assert corpus.track_counts[tracks].all()

"""A small results folder, built through the library, and a server on it."""

import re
import subprocess
import sys
from contextlib import contextmanager
from dataclasses import replace

import numpy as np
import polars as pl

from segue.data import store
from segue.embeddings.choice import Choice
from segue.embeddings.index import build_index
from segue.embeddings.sif import Sif
from segue.hybrids.switch import Switch
from segue.models.idf_knn import IdfKNN
from segue.models.string_match import StringMatch
from tests.support import corpus_of, entry, random_playlists

TRACKS = 800
# Track 0 has this name, and playlist 0 this title.
HOSTILE = '=1+1 <img src=x onerror="document.title=1"> \x1b[2J\u202e Beyoncé'
LISTS, TITLES = random_playlists(0, 400, TRACKS, 40)
LISTS[0], TITLES[0] = list(range(TRACKS)), HOSTILE


def track(number):
    known = entry(number)
    return {"uri": known["track_uri"]} | {
        key: known[f"{kind}_name"] for key, kind in (("name", "track"), ("artist", "artist"), ("album", "album"))
    }


def build(results, synthetic=True):
    """`main` is a quick switch here. The embedding is the mean of random track vectors."""
    corpus = corpus_of(LISTS, TITLES, followers=range(len(LISTS)))
    named = corpus.tracks.with_columns(pl.col("name").replace("Track 0", HOSTILE))
    corpus = replace(corpus, tracks=named, origin=corpus.origin._replace(synthetic=synthetic))
    corpus.save(results / "corpora/full")
    vectors = np.random.default_rng(0).normal(size=(TRACKS, 32)).astype(np.float16)
    sif = Sif(np.arange(TRACKS, dtype=np.int32), vectors, np.ones(TRACKS, np.float32), np.zeros((0, 32), np.float32))
    sets, index = corpus.playlist_tracks, results / "discovery/indexes/sif"
    stored = {
        "models/full/idf_knn": IdfKNN.fit(corpus, IdfKNN.Settings(neighbours=100)),
        "models/full/string_match": StringMatch.fit(corpus, StringMatch.Settings()),
        "hybrids/main": Switch("idf_knn", "string_match", 0.7),
        "discovery/embeddings/sif": sif,
        "discovery/indexes/sif": build_index(sif.embed(sets), np.arange(corpus.size), sets, index, 1, 0, 10, 1.0),
        "discovery/choice": Choice("sif", {}),
    }
    for name, value in stored.items():
        store.save(value, results / name, corpus.origin)
    return results


@contextmanager
def serving(results, *options):
    """The address and the process of `segue serve`, on a free port."""
    command = [sys.executable, "-m", "segue", "serve", "--results", results, "--port", "0", *options]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as server:
        try:
            address = re.search(r"http://\S+", server.stdout.readline())
            assert address, "the server did not start"
            yield address[0], server
        finally:
            server.terminate()

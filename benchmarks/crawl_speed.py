"""The crawl against a plain spotipy loop at 50 ms of latency, and its memory at two sizes. Linux only."""

import argparse
import json
import tempfile
import time
from pathlib import Path

import spotipy

from segue.sources.spotify.checkpoint import sizes
from tests.standin import crawler
from tests.standin.api import CLIENT_ID, SECRET
from tests.standin.catalogue import Catalogue
from tests.standin.server import StandIn

LATENCY = 0.05


def catalogue_of(playlists: int) -> Catalogue:
    """The tracks grow with the playlists, so that whatever is kept for each would show."""
    return Catalogue(term_count=playlists // 100, per_term=100, tracks_per_genre=playlists)


def plain_loop(config: dict, terms: list[str]) -> dict[str, list]:
    """One request after the other, with nothing saved."""
    account = spotipy.SpotifyClientCredentials(CLIENT_ID, SECRET, cache_handler=spotipy.MemoryCacheHandler())
    account.OAUTH_TOKEN_URL = config["urls"]["token"]
    api = spotipy.Spotify(auth_manager=account)
    api.prefix = config["urls"]["api"]
    playlists = {}
    for term in terms:
        for offset in range(0, 1000, 10):
            hits = api.search(term, 10, offset, "playlist")["playlists"]
            for hit in filter(None, hits["items"]):
                if hit["id"] not in playlists:
                    playlists[hit["id"]] = entries_of(api, hit["id"])
            if not hits["next"]:
                break
    return playlists


def entries_of(api: spotipy.Spotify, playlist: str) -> list:
    try:
        page = api.playlist_items(playlist)
    except spotipy.SpotifyException:
        return []
    entries = page["items"]
    while page := api.next(page):
        entries += page["items"]
    return entries


def speed(work: Path, playlists: int) -> dict:
    with StandIn(catalogue_of(playlists), latency=LATENCY) as server:
        config = server.config(work, with_genres=False)
        started = time.perf_counter()
        plain_loop(config, server.catalogue.terms)
        plain, requests = time.perf_counter() - started, len(server.asked)
        crawl = crawler.run(work / "timed", config)["seconds"]
        assert len(server.asked) == 2 * requests
    return {"requests": requests, "plain_seconds": plain, "crawl_seconds": crawl, "speedup": plain / crawl}


def memory(work: Path, playlists: int) -> dict:
    with StandIn(catalogue_of(playlists)) as server:
        peak = crawler.run(work / str(playlists), server.config(work))["peak_mb"]
    return {"playlists_read": sizes(work / str(playlists))["playlists"], "peak_mb": peak}


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("what", choices=["speed", "memory"])
    parser.add_argument("--playlists", type=int, help="speed: 400; memory: 2000, and ten times that")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        if options.what == "speed":
            print(json.dumps(speed(Path(folder), options.playlists or 400)))
        else:
            for factor in (1, 10):
                print(json.dumps(memory(Path(folder), factor * (options.playlists or 2000))))

"""Whether every export form, the command, the API and the submission agree on a challenge set's playlists."""

import argparse
import gzip
import json
import subprocess
import sys
from collections import Counter
from pathlib import Path

import requests

from tests.app import forms
from tests.app.built import serving


def facts_of(playlist: dict) -> dict:
    tracks = playlist["tracks"]
    return {
        "tracks": [track["track_uri"] for track in tracks],
        "positions": [track["pos"] for track in tracks],
        "title": playlist.get("name"),
        "length": playlist["num_tracks"],
    }


def by_command(facts: dict, options: argparse.Namespace) -> list[str]:
    told = [f"--title={facts['title'] or ''}", f"--length={facts['length']}"]
    told.append(f"--positions={','.join(map(str, facts['positions']))}")
    command = [sys.executable, "-m", "segue", "continue", "-", "-n500", "--format=json", *told]
    command += ["--other-versions", "--literal-titles", "--results", options.results, "--method", options.method]
    done = subprocess.run(command, input="\n".join(facts["tracks"]), text=True, capture_output=True, check=True)
    return [row["uri"] for row in json.loads(done.stdout)["tracks"]]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("results", type=Path)
    parser.add_argument("challenge", type=Path, help="the JSON file that the results were built with")
    parser.add_argument("--method", default="main")
    parser.add_argument("--api", type=int, default=1000, help="playlists to ask the API for")
    parser.add_argument("--forms", type=int, default=50, help="playlists to write in every form")
    parser.add_argument("--command", type=int, default=10, help="playlists to ask the command for")
    options = parser.parse_args()
    playlists = json.loads(options.challenge.read_bytes())["playlists"]
    lines = gzip.decompress((options.results / f"submissions/{options.method}.csv.gz").read_bytes()).decode()
    submitted = {pid: tracks for pid, *tracks in (line.split(",") for line in lines.splitlines())}
    tally = Counter()

    def spread(among: list[dict], count: int) -> list[dict]:
        return among[:: -(-len(among) // count)] if count else []

    with serving(options.results, "--method", options.method) as (address, _), requests.Session() as session:
        session.trust_env = False

        def by_api(**asked) -> list[str]:
            exact = {"n": 500, "other_versions": True, "literal_titles": True}
            reply = session.post(f"{address}api/continue", json=asked | exact, timeout=600)
            reply.raise_for_status()
            return [row["uri"] for row in reply.json()["tracks"]]

        for playlist in spread(playlists, options.api):
            tally["API against submission", by_api(**facts_of(playlist)) == submitted[str(playlist["pid"])]] += 1
        for playlist in spread([playlist for playlist in playlists if playlist["tracks"]], options.forms):
            keys = {"uri": "track_uri", "name": "track_name", "artist": "artist_name", "album": "album_name"}
            tracks = [{key: track[field] for key, field in keys.items()} for track in playlist["tracks"]]
            # A form with names rescues tracks whose id the corpus lacks, and so tells more than bare URIs do.
            seeds = session.post(f"{address}api/match", forms.uris(tracks), timeout=600).json()["seeds"]
            tracks = [track for track, seed in zip(tracks, seeds, strict=True) if seed["matched"]]
            if not tracks:
                continue
            expected = by_api(text=forms.uris(tracks))
            for name, form in (forms.WITH_IDS | forms.NAMES_ALONE).items():
                tally[f"{name} against bare URIs", by_api(text=form(tracks)) == expected] += 1
    for playlist in spread(playlists, options.command):
        same = by_command(facts_of(playlist), options) == submitted[str(playlist["pid"])]
        tally["command against submission", same] += 1
    for name in dict.fromkeys(name for name, _ in tally):
        print(f"{name}: {tally[name, True]} of {tally[name, True] + tally[name, False]} the same")


if __name__ == "__main__":
    main()

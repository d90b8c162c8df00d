"""A local sample in the official challenge format, for other systems to continue."""

import json
from pathlib import Path

import polars as pl

from segue.data.corpus import Corpus
from segue.data.masking import Answers
from segue.data.queries import Queries


def write_challenge(challenge: Path, solution: Path, queries: Queries, answers: Answers, corpus: Corpus) -> None:
    """The challenge set, and a solution with each playlist's hidden tracks and each track's artist."""
    tracks = corpus.tracks.rename({"uri": "track_uri", "name": "track_name"})
    for kind, table in (("artist", corpus.artists), ("album", corpus.albums)):
        tracks = tracks.join(
            table.rename({"uri": f"{kind}_uri", "name": f"{kind}_name"}), kind, "left", maintain_order="left"
        )
    catalogue = tracks.drop("track", "artist", "album", "playlists").collect()
    seeds = catalogue[queries.seeds.ids].with_columns(pos=queries.positions).to_dicts()
    hidden = catalogue["track_uri"].gather(answers.hidden.ids).to_list()

    playlists, solutions = [], {}
    for row, (pid, title, length, given, _) in enumerate(queries.playlists.iter_rows()):
        counts = {"pid": pid, "num_tracks": length, "num_samples": given, "num_holdouts": length - given}
        shown = seeds[slice(*queries.seeds.starts[row : row + 2])]
        playlists.append(({"name": title} if title else {}) | counts | {"tracks": shown})
        solutions[pid] = {
            "category": answers.masks["category"][row],
            "hidden": hidden[slice(*answers.hidden.starts[row : row + 2])],
        }
    info = {"version": "v1", "info": {"synthetic": corpus.origin.synthetic}}
    artists = dict(catalogue.select("track_uri", pl.col("artist_uri")).iter_rows())
    challenge.write_text(json.dumps(info | {"playlists": playlists}))
    solution.write_text(json.dumps(info | {"playlists": solutions, "artists": artists}))

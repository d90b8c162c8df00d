"""A local sample in the official challenge format, for other systems to continue."""

import json
from pathlib import Path

import polars as pl

from segue.data.corpus import Corpus
from segue.data.masking import Answers
from segue.data.queries import Queries
from segue.evaluation.sample_tables import track_table


def write_challenge(challenge: Path, solution: Path, queries: Queries, answers: Answers, corpus: Corpus) -> None:
    """The challenge set, and a solution with each playlist's hidden tracks and each track's artist."""
    catalogue, known = track_table(corpus).drop("own_id"), answers.hidden.keep(answers.hidden.ids < queries.seeds.width)
    seeds = catalogue[queries.seeds.ids].with_columns(pos=queries.positions).to_dicts()
    hidden = catalogue["track_uri"].gather(known.ids).to_list()

    playlists, solutions = [], {}
    for row, (pid, title, length, given, _) in enumerate(queries.playlists.iter_rows()):
        shown = seeds[slice(*queries.seeds.starts[row : row + 2])]
        counts = {"pid": pid, "num_samples": len(shown)}
        if length is not None:
            counts |= {"num_tracks": length, "num_holdouts": length - given}
        playlists.append(({"name": title} if title else {}) | counts | {"tracks": shown})
        solutions[pid] = {
            "category": answers.masks["category"][row],
            "hidden": hidden[slice(*known.starts[row : row + 2])],
            "unknown": int(answers.masks["unknown"][row]),
        }
    info = {"version": "v1", "info": {"synthetic": corpus.origin.synthetic}}
    artists = dict(catalogue.select("track_uri", pl.col("artist_uri")).iter_rows())
    challenge.write_text(json.dumps(info | {"playlists": playlists}))
    solution.write_text(json.dumps(info | {"playlists": solutions, "artists": artists}))

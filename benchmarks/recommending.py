"""How fast a results folder recommends for its own playlists, and whether the written table keeps every rule.

    python -m benchmarks.recommending RESULTS [--method main] [--playlists 50000] [--case rules]

The case `rules` excludes the 100 most played tracks and a random tenth, with two tracks an artist. `narrow` allows a
random 1%. The check joins the written file to the corpus's tables, and shares only `song_key` with the rules.
"""

import argparse
import json
import sys
import tempfile
import time
from pathlib import Path

import numpy as np
import polars as pl

import segue
from benchmarks.memory import peak_gb
from segue.data.corpus import Corpus
from segue.data.query_table import QueryTable
from segue.recommending.output import write_table
from segue.text import song_key

N = 50
CASES = ("rules", "narrow", "plain")
TIMED_QUERIES = 2000


def rules_of(case: str, corpus: Corpus) -> dict:
    ids, draws = corpus.own_track_ids, np.random.default_rng(0).random(len(corpus.track_counts))
    cap = {"max_per_artist": 2} if corpus.artist_count else {}
    exclude = pl.concat([ids[corpus.chart[:100]], ids.filter(draws < 0.1)])
    return {"rules": {"exclude": exclude, **cap}, "narrow": {"only": ids.filter(draws < 0.01), **cap}, "plain": {}}[
        case
    ]


def broken(table: pl.DataFrame, corpus: Corpus, playlists: int, exclude=None, only=None, max_per_artist=None) -> dict:
    """How many rows or lists break each rule, among the corpus's first playlists."""
    named = pl.concat_str("artist", song_key(pl.col("name").str.strip_chars().replace("", None)), separator="/")
    tracks = corpus.tracks.collect().select(
        "track", "artist", track_id=corpus.own_track_ids, song=pl.coalesce(named, pl.col("track").cast(pl.String))
    )
    owners = corpus.own_playlist_ids.head(playlists).to_frame().with_row_index("playlist").cast({"playlist": pl.Int32})
    seeds = (
        corpus.entries.filter(pl.col("playlist") < playlists).collect().join(owners, "playlist").join(tracks, "track")
    )
    rows = table.join(tracks, "track_id", maintain_order="left")
    barred = {
        "excluded": pl.lit(False) if exclude is None else pl.col("track_id").is_in(exclude.implode()),
        "not allowed": pl.lit(False) if only is None else ~pl.col("track_id").is_in(only.implode()),
    }
    songs = tracks.remove(pl.any_horizontal(*barred.values())).unique("song")
    sizes = (
        owners.join(rows.group_by("playlist_id").len(), "playlist_id", "left").fill_null(0).filter(pl.col("len") != N)
    )

    def room(playlist_id: object) -> int:
        left = songs.join(seeds.filter(playlist_id=playlist_id), "song", "anti").group_by("artist").len()
        capped = pl.when(pl.col("artist").is_null()).then("len").otherwise(pl.col("len").clip(0, max_per_artist or N))
        return min(N, left.select(capped.sum()).item())

    by_artist = rows.drop_nulls("artist").group_by("playlist_id", "artist").len()
    misplaced = pl.col("rank") != pl.int_range(1, pl.len() + 1).over("playlist_id")
    return {
        "unknown playlist or track": len(table) - len(rows.join(owners, "playlist_id", "semi")),
        **{rule: len(rows.filter(test)) for rule, test in barred.items()},
        "over the artist's cap": len(by_artist.filter(pl.col("len") > (max_per_artist or N))),
        "a song of the playlist": len(rows.join(seeds, ["playlist_id", "song"], "semi")),
        "a song twice": len(rows) - rows.n_unique(["playlist_id", "song"]),
        "out of order": len(rows.filter(misplaced | (pl.col("score").diff().over("playlist_id") > 0))),
        "not full": sum(size != room(each) for each, size in sizes.select("playlist_id", "len").iter_rows()),
    }


def milliseconds_in_rules(model: segue.Recommender, table: QueryTable, given: dict) -> float:
    """For each playlist, without the time of the method's own ranking."""
    queries, rules, ranking = (
        table.queries.take(np.arange(min(len(table.ids), TIMED_QUERIES))),
        model.rules(**given),
        [],
    )

    def timed(*arguments):
        started = time.process_time()
        found = model.rank(*arguments)
        ranking.append(time.process_time() - started)
        return found

    started = time.process_time()
    rules.lists(timed, queries, N)
    return 1000 * (time.process_time() - started - sum(ranking)) / len(queries)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("results", type=Path)
    parser.add_argument("--method")
    parser.add_argument("--playlists", type=int, help="about so many, from the first; by default all")
    parser.add_argument("--case", choices=CASES, default=CASES[0])
    options = parser.parse_args()

    started = time.perf_counter()
    model = segue.load(options.results, options.method)
    corpus, given = model.corpus, rules_of(options.case, model.corpus)
    table, rules = QueryTable.of_corpus(corpus), model.rules(**given)
    shard = f"1-of-{max(1, corpus.size // (options.playlists or corpus.size))}"
    playlists = sum(map(len, table.batches(corpus.size, shard)))
    model.suggest(table.queries.take(np.arange(1)), N, rules)
    ready, cpu = time.perf_counter(), time.process_time()
    with tempfile.TemporaryDirectory() as folder:
        write_table(
            model.tables(table, N, rules, shard), file := Path(folder, "table.parquet"), corpus.origin.synthetic
        )
        figures = {
            "playlists": playlists,
            "seconds to load": round(ready - started, 1),
            "playlists a second": round(playlists / (time.perf_counter() - ready)),
            "CPU ms a playlist": round(1000 * (time.process_time() - cpu) / playlists, 3),
            "peak GB": round(peak_gb(), 1),
        }
        faults = broken(
            pl.read_parquet(file, columns=["playlist_id", "rank", "track_id", "score"]), corpus, playlists, **given
        )
    figures["CPU ms a playlist in the rules"] = round(milliseconds_in_rules(model, table, given), 4)
    print(json.dumps(figures | {"broken": faults}, indent=1))
    sys.exit(any(faults.values()))


if __name__ == "__main__":
    main()

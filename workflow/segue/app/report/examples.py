"""A few typical continuations, with their tracks' names."""

import numpy as np
import polars as pl

from segue.app.report.results import MAIN, REPORTED, Results
from segue.data import store
from segue.data.corpus import Corpus
from segue.data.masking import Answers
from segue.data.queries import Queries
from segue.data.ranking import Ranking

# The first few of these that the sample holds are shown.
CATEGORIES = ("title", "title+first5", "first10", "title+first25", "title+first1", "first5")
PLAYLISTS = 4
TRACKS = 10


def continuations(results: Results, ranking: Ranking) -> pl.DataFrame:
    """The last seeds and first suggestions of each category's median playlist; `hit` marks a hidden track."""
    corpus = Corpus.load(results.folder / "corpora/local")
    queries = store.load(results.folder / "queries" / REPORTED, Queries, corpus.origin)
    answers = store.load(results.folder / "answers" / REPORTED, Answers, corpus.origin)
    scores = results.table(f"{REPORTED}/scores").filter(method=MAIN).with_row_index("row").sort("ndcg", "row")
    groups = [group for category in CATEGORIES if len(group := scores.filter(category=category))]

    tables = []
    for group in groups[:PLAYLISTS]:
        row, category, ndcg = group.select("row", "category", "ndcg").row(len(group) // 2)
        about = queries.playlists[row].select("title", seeds="given", category=pl.lit(category), ndcg=ndcg)
        suggested = ranking.tracks[row, :TRACKS]
        for role, tracks in (("seed", queries.seeds.row(row)[-TRACKS:]), ("suggestion", suggested[suggested >= 0])):
            named = corpus.describe_tracks(tracks).select(pl.lit(role).alias("role"), "uri", "name", "artist")
            hits = pl.Series(np.isin(tracks, answers.hidden.row(row)))
            tables.append(about.join(named.with_columns(hit=hits), how="cross", maintain_order="right"))
    return pl.concat(tables) if tables else pl.DataFrame()

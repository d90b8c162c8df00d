"""A few typical continuations, with their tracks' names."""

import numpy as np
import polars as pl

from segue.app.report.results import MAIN, Results
from segue.data.ranking import Ranking
from segue.data.samples import REPORTED

# The first few of these that a sample of the challenge holds are shown.
CATEGORIES = ("title", "title+first5", "first10", "title+first25", "title+first1", "first5")
PLAYLISTS = 4
TRACKS = 10


def continuations(results: Results, ranking: Ranking) -> pl.DataFrame:
    """The last seeds and first suggestions of each example. `hit` marks a hidden track, the first at `first_hit`."""
    corpus, (queries, answers) = results.training, results.test
    tables = []
    for example, (row, category, ndcg) in enumerate(_typical(results)):
        hidden = answers.hidden.row(row)
        (found,) = np.nonzero(np.isin(ranking.tracks[row], hidden))
        facts = {"example": example, "category": category, "ndcg": ndcg, "seeds": len(queries.seeds.row(row))}
        facts |= {
            "hidden": len(hidden),
            "hits": len(found),
            "first_hit": int(found[0]) + 1 if len(found) else None,
        }
        about = pl.DataFrame([{"title": queries.titles[row]} | facts]).cast({"title": pl.String, "first_hit": pl.Int64})
        suggested = ranking.tracks[row, :TRACKS]
        for role, tracks in (("seed", queries.seeds.row(row)[-TRACKS:]), ("suggestion", suggested[suggested >= 0])):
            named = corpus.describe_tracks(tracks).select(pl.lit(role).alias("role"), "uri", "name", "artist")
            hits = pl.Series(np.isin(tracks, hidden))
            tables.append(about.join(named.with_columns(hit=hits), how="cross", maintain_order="right"))
    return pl.concat(tables) if tables else pl.DataFrame()


def _typical(results: Results) -> list[tuple[int, str, float]]:
    """The row, category and NDCG of a category's median playlist, or without categories of each quarter's."""
    scores = results.table(f"{REPORTED}/scores").filter(method=MAIN).with_row_index("row").sort("ndcg", "row")
    if results.protocol == "challenge":
        groups = [scores.filter(category=category) for category in CATEGORIES]
    else:
        groups = [scores[rows] for rows in np.array_split(np.arange(len(scores)), PLAYLISTS)[::-1]]
    return [group.select("row", "category", "ndcg").row(len(group) // 2) for group in groups if len(group)][:PLAYLISTS]

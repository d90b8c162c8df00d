"""Asking a model or a hybrid for its lists. The workflow's jobs and the library both ask here.

What a user's own method returns is checked, because compiled code reads it next.
"""

from collections.abc import Mapping
from typing import Any

import numpy as np

from segue.classes import import_path, is_ours
from segue.data.queries import Queries
from segue.data.ranking import Ranking
from segue.data.rows import Flags, Rows
from segue.errors import InputError
from segue.hybrids.fill import filled
from segue.hybrids.hybrid import Hybrid
from segue.models.model import Model
from segue.models.popularity import Popularity

# A user's model sees so many queries at a time, since it may score every track for each.
OWN_BATCH = 250


def answer(model: Model, queries: Queries, depth: int, popularity: Popularity) -> Ranking:
    """The model's lists, filled to `depth` with popular tracks."""
    return filled(own_ranking(model, queries, depth, popularity), queries, popularity)


def own_ranking(model: Model, queries: Queries, depth: int, popularity: Popularity) -> Ranking:
    """The model's lists, which may be short."""
    code = import_path(type(model))
    if is_ours(code):
        return model.rank(queries, depth)
    warm = popularity.chart.column_counts() > 0
    lists = [
        _checked(model.rank(batch, depth), batch, depth, warm, f"{code}.rank") for batch in queries.batches(OWN_BATCH)
    ]
    return Ranking.concat([Ranking.empty(depth), *lists])


def combined(hybrid: Hybrid, queries: Queries, parts: Mapping[str, Ranking]) -> Ranking:
    code, ranking = import_path(type(hybrid)), hybrid.combine(queries, parts)
    if is_ours(code):
        return ranking
    depth = next(iter(parts.values())).tracks.shape[1]
    return _checked(ranking, queries, depth, np.ones(queries.seeds.width, bool), f"{code}.combine")


def _checked(ranking: Any, queries: Queries, depth: int, warm: Flags, source: str) -> Ranking:
    """The ranking in segue's own form: `depth` wide, and without cold tracks."""
    if fault := _fault(ranking, queries):
        raise InputError(f"{source} returned {fault}")
    tracks, scores = np.asarray(ranking.tracks), np.asarray(ranking.scores)
    held = (tracks >= 0) & warm[tracks]
    held &= np.cumsum(held, axis=1) <= depth
    return Ranking.of_rows(Rows.of(held.sum(axis=1), tracks[held], len(warm), scores[held]), depth)


def _fault(ranking: Any, queries: Queries) -> str | None:
    if not isinstance(ranking, Ranking):
        return f"a {type(ranking).__name__}, not a Ranking(tracks, scores)"
    if not isinstance(ranking.tracks, np.ndarray) or not isinstance(ranking.scores, np.ndarray):
        return "tracks or scores that are not numpy arrays"
    tracks, scores, width = ranking.tracks, ranking.scores, queries.seeds.width
    if tracks.ndim != 2 or tracks.shape != scores.shape or len(tracks) != len(queries):
        return f"tracks of shape {tracks.shape} and scores of shape {scores.shape}; both must be ({len(queries)}, n)"
    if tracks.dtype.kind not in "iu" or scores.dtype.kind not in "iuf":
        return f"tracks of type {tracks.dtype} and scores of type {scores.dtype}; they must be integers and numbers"
    if len(strays := tracks[(tracks < -1) | (tracks >= width)]):
        return f"the track {strays[0]}, but the corpus numbers its tracks from 0 to {width - 1}, and -1 is no track"
    held = tracks >= 0
    if not (np.abs(scores[held]) <= np.finfo(np.float32).max).all():
        return "a score that is not a finite number"
    lists = Rows.of(held.sum(axis=1), tracks[held], width, scores[held])
    if ((np.diff(lists.weights) > 0) & (np.diff(lists.owners) == 0)).any():
        return "a list whose scores rise; the best track comes first, with the highest score"
    if len(np.unique(lists.pairs)) < len(lists.ids):
        return "a list that holds a track twice"
    if np.isin(lists.pairs, queries.seeds.pairs).any():
        return "a list that holds one of its query's own seeds"
    return None

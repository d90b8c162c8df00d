"""From each test playlist's values to means, intervals, and verdicts on what is claimed."""

from dataclasses import dataclass

import numpy as np
import polars as pl
from scipy import stats

from segue.data.rows import Floats

Values = dict[str, dict[str, Floats]]

SEQ2SEQ = ("seq2seq", "seq2seq_bidirectional")
UNTRAINED = "_untrained"
TRAINING_TASKS = ("genre", "length", "other_half", "next_ten")
# Each claim says that, on a task, the first embedding is ahead of the second.
CLAIMS = [
    *(("paper", "genre", "sif", name) for name in SEQ2SEQ),
    *(("paper", "length", name, "sif") for name in SEQ2SEQ),
    *(("training", task, name, name + UNTRAINED) for name in SEQ2SEQ for task in TRAINING_TASKS),
    *(("ours", task, "contrastive", "sif") for task in ("other_half", "next_ten", "genre", "title")),
]
# Percentages read from the charts of Papreja, Venkateswara and Panchanathan (2019), on their own corpus.
PAPER = {"genre": (97, 86), "length": (34, 79), "shuffle": (50, 97)}
NUMBERS = dict.fromkeys(("low", "high"), pl.Float64)


@dataclass(frozen=True)
class Evaluation:
    """`pool` counts the playlists among which neighbours were sought. `skipped` says why a task was not set."""

    scores: pl.DataFrame
    findings: pl.DataFrame
    pool: int
    skipped: dict[str, str]


def interval(values: Floats) -> tuple[float, float | None, float | None]:
    """The mean, and Student's 95% interval for it."""
    mean = float(np.mean(values))
    if len(values) < 2:
        return mean, None, None
    margin = float(stats.t.ppf(0.975, len(values) - 1) * np.std(values, ddof=1) / np.sqrt(len(values)))
    return mean, mean - margin, mean + margin


def score_table(values: Values, chances: dict[str, float]) -> pl.DataFrame:
    rows = [
        (task, name, *interval(scores[task]), chance, len(scores[task]), _paper_figure(task, name))
        for task, chance in chances.items()
        for name, scores in values.items()
    ]
    columns = ["task", "embedding", "score", "low", "high", "chance", "queries", "paper"]
    table = pl.DataFrame(rows, columns, orient="row", schema_overrides=NUMBERS | {"paper": pl.Float64})
    return table.with_columns(pl.col("low", "high").clip(0, 1))


def finding_table(values: Values) -> pl.DataFrame:
    """Each claim that can be tested, by the interval of the differences playlist by playlist."""
    rows = []
    for claim, task, ahead, behind in CLAIMS:
        if task in values.get(ahead, {}) and behind in values:
            mean, low, high = interval(values[ahead][task] - values[behind][task])
            verdict = "holds" if (low or 0) > 0 else "reversed" if (high or 0) < 0 else "undecided"
            rows.append((claim, task, ahead, behind, mean, low, high, verdict))
    columns = ["claim", "task", "ahead", "behind", "difference", "low", "high", "verdict"]
    return pl.DataFrame(rows, columns, orient="row", schema_overrides=NUMBERS)


def _paper_figure(task: str, name: str) -> float | None:
    return PAPER[task][name != "sif"] / 100 if task in PAPER and name in ("sif", *SEQ2SEQ) else None

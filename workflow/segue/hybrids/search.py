"""The search for one method's own settings."""

from typing import Any

import optuna

from segue.answering import answer
from segue.contract import fit_model
from segue.data.corpus import Corpus
from segue.data.queries import Queries
from segue.data.ranking import DEPTH
from segue.data.rows import Rows
from segue.evaluation.metrics import hit_ranks, hits, measured, merit
from segue.models.popularity import Popularity


def search(
    code: str,
    settings: dict[str, Any],
    ranges: dict[str, list[float]],
    corpus: Corpus,
    queries: Queries,
    hidden: Rows,
    trials: int,
    seed: int,
    measure: str = "ndcg",
) -> dict[str, Any]:
    """The `settings` with the best `measure` within `ranges`, and all `trials`. The first tries those given."""
    popularity = Popularity.fit(corpus)

    def suggest(trial: optuna.Trial, key: str) -> float:
        low, high = sorted(ranges[key])
        if isinstance(settings[key], int):
            return trial.suggest_int(key, int(low), int(high), log=low >= 1)
        return trial.suggest_float(key, low, high)

    def score(trial: optuna.Trial) -> float:
        model = fit_model(code, corpus, settings | {key: suggest(trial, key) for key in ranges})
        ranking = answer(model, queries, DEPTH, popularity)
        ranks = hit_ranks(hits(ranking.tracks, hidden))
        trial.set_user_attr(measure, float(measured(measure, ranks, hidden.lengths).sum() / max(len(queries), 1)))
        return float(merit(measure, ranks, hidden.lengths).sum())

    optuna.logging.set_verbosity(optuna.logging.WARNING)
    study = optuna.create_study(direction="maximize", sampler=optuna.samplers.TPESampler(seed=seed))
    study.enqueue_trial({key: min(max(settings[key], min(ends)), max(ends)) for key, ends in ranges.items()})
    study.optimize(score, trials)
    return {"settings": study.best_params, "trials": [trial.params | trial.user_attrs for trial in study.trials]}

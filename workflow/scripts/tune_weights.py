"""Search the weights of `tuned` on LARGE1."""

import numpy as np

from segue.data import store
from segue.data.masking import Answers
from segue.data.queries import Queries
from segue.data.ranking import Ranking
from segue.evaluation.tables import write_csv
from segue.hybrids.tuning import tune
from segue.pipeline.job import job

with job() as run:
    origin, settings = store.origin_of(run.input.corpus), run.params.settings
    queries, answers = store.load(run.input.queries, Queries), store.load(run.input.answers, Answers)
    rankings = Ranking.load_methods(run.input.rankings)
    by_title = np.isin(list(rankings), run.params.by_title)
    tuned, table = tune(
        queries, answers.hidden, rankings, by_title, settings["evaluations"], settings["caution"], run.params.measure
    )
    store.save(tuned, run.output.hybrid, origin, settings)
    write_csv(table, run.output.table, origin)

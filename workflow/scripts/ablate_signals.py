"""Tabulate what the ranker loses without each signal."""

from segue.data.corpus import Corpus
from segue.evaluation.tables import write_csv
from segue.pipeline.job import job
from segue.ranker.ablation import ablate
from segue.ranker.fitting import stored_inputs
from segue.ranker.settings import RankerSettings

with job() as run:
    corpus, settings = Corpus.load(run.input.corpus), RankerSettings(**run.params.settings)
    table = ablate(corpus, settings, *stored_inputs(run.input.networks, run.input.tables, corpus))
    write_csv(table, run.output.table, corpus.origin)

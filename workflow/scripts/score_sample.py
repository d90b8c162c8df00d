"""Score every method on one sample."""

from segue.data import store
from segue.data.corpus import Corpus
from segue.data.masking import Answers
from segue.data.queries import Queries
from segue.data.ranking import Ranking
from segue.evaluation.tables import score_sample, write_csv
from segue.pipeline.job import job

with job() as run:
    corpus = Corpus.load(run.input.corpus)
    queries, answers = (
        store.load(run.input.queries, Queries, corpus.origin),
        store.load(run.input.answers, Answers, corpus.origin),
    )
    rankings = Ranking.load_methods(run.input.rankings)
    for name, table in score_sample(rankings, queries, answers, corpus, run.params.cutoffs).items():
        write_csv(table, getattr(run.output, name), corpus.origin)

"""Check another system's submission for a sample, and keep it as a ranking."""

from segue.data import store
from segue.data.corpus import Corpus
from segue.data.queries import Queries
from segue.evaluation.outside import read_submission
from segue.pipeline.job import job

with job() as run:
    corpus = Corpus.load(run.input.corpus)
    queries = store.load(run.input.queries, Queries, corpus.origin)
    store.save(read_submission(run.input.submission, queries, corpus), run.output.ranking, corpus.origin)

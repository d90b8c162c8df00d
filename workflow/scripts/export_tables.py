"""Write a sample's queries, and what may be learnt from, as tables in the user's own ids."""

from segue.data import store
from segue.data.corpus import Corpus
from segue.data.masking import Answers
from segue.data.queries import Queries
from segue.evaluation.sample_tables import query_table, training_table
from segue.pipeline.job import job

with job() as run:
    corpus = Corpus.load(run.input.corpus)
    queries, answers = store.load(run.input.queries, Queries, corpus.origin), store.load(run.input.answers, Answers)
    training_table(corpus).write_parquet(run.output.training)
    query_table(queries, answers, corpus).write_parquet(run.output.queries)

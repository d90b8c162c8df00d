"""Check another system's recommendations for a sample, and keep them as a ranking."""

from segue.data import store
from segue.data.corpus import Corpus
from segue.data.masking import Answers
from segue.data.queries import Queries
from segue.evaluation.outside import read_outside
from segue.pipeline.job import job
from segue.sources.tables.settings import ReadSettings

with job() as run:
    corpus = Corpus.load(run.input.corpus)
    queries = store.load(run.input.queries, Queries, corpus.origin)
    answers, reading = store.load(run.input.answers, Answers), ReadSettings.of(run.params.reading)
    store.save(read_outside(run.input.submission, queries, answers, corpus, reading), run.output.ranking, corpus.origin)

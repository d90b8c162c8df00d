"""Write a sample as a challenge set with answers."""

from segue.data import store
from segue.data.corpus import Corpus
from segue.data.masking import Answers
from segue.data.queries import Queries
from segue.evaluation.challenge_files import write_challenge
from segue.pipeline.job import job

with job() as run:
    corpus = Corpus.load(run.input.corpus)
    queries, answers = (
        store.load(run.input.queries, Queries, corpus.origin),
        store.load(run.input.answers, Answers, corpus.origin),
    )
    write_challenge(run.output.challenge, run.output.answers, queries, answers, corpus)

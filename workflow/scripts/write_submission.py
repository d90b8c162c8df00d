"""Check one method's ranking against the challenge's rules, and write it."""

from segue.data import store
from segue.data.corpus import Corpus
from segue.data.queries import Queries
from segue.data.ranking import Ranking
from segue.evaluation.submission import write_submission
from segue.pipeline.job import job

with job() as run:
    corpus, team = Corpus.load(run.input.corpus), run.params.team
    queries, ranking = store.load(run.input.queries, Queries, corpus.origin), Ranking.load(run.input.ranking)
    track = None if team["form"] == "aicrowd" else run.params.track
    write_submission(run.output.submission, ranking, queries, corpus, team["name"], track, team["email"])

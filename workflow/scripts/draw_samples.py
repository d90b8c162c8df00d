"""Choose the playlists of the local samples."""

from segue.data import store
from segue.data.corpus import Corpus
from segue.data.queries import Queries
from segue.evaluation.protocols.splitting import draw
from segue.evaluation.settings import Samples
from segue.pipeline.job import job

with job() as run:
    corpus = Corpus.load(run.input.corpus)
    challenge = store.load(run.input.challenge, Queries, corpus.origin) if run.input.challenge else None
    members, quotas = draw(corpus, Samples(**run.params.settings), challenge)
    members.write_parquet(run.output.members)
    quotas.write_parquet(run.output.quotas)

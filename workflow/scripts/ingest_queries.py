"""Read the table of playlists to recommend for, on the corpus's track ids."""

from segue.data import store
from segue.data.corpus import Corpus
from segue.pipeline.job import job
from segue.sources.reading import read_queries

with job() as run:
    corpus, settings = Corpus.load(run.input.corpus), dict(run.params.settings)
    columns = {key: header for key, header in settings.pop("columns").items() if header}
    store.save(read_queries(run.input.table, corpus, columns, **settings), run.output.queries, corpus.origin)

"""Write the paper's Table 3, and how full each category is."""

import polars as pl

from segue.data import store
from segue.data.corpus import Corpus
from segue.data.masking import Answers
from segue.data.queries import Queries
from segue.evaluation.sample_tables import category_counts, characteristics
from segue.evaluation.tables import write_csv
from segue.pipeline.job import job

with job() as run:
    corpora = {folder.name: Corpus.load(folder) for folder in run.input.corpora}
    queries = {folder.name: store.load(folder, Queries) for folder in run.input.queries}
    rows = [characteristics(name, corpora[corpus], queries.get(name)) for name, corpus in run.params.corpus_of.items()]
    masks = pl.concat(store.load(folder, Answers).masks for folder in run.input.answers)
    origin = corpora["full"].origin
    write_csv(pl.DataFrame(rows), run.output.samples, origin)
    write_csv(category_counts(pl.read_parquet(run.input.quotas, glob=False), masks), run.output.categories, origin)

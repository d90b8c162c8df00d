"""Recommend for one shard of the queries, or of the corpus's own playlists."""

from dataclasses import replace
from pathlib import Path

from segue.classes import package_of
from segue.data import store
from segue.data.layout import FULL, Layout
from segue.data.query_table import QueryTable
from segue.data.served import Version
from segue.pipeline.job import job
from segue.recommender import load_version
from segue.recommending.output import write_table

with job() as run:
    built, params = Version(Layout(Path(run.params.results)), "being built"), run.params
    model = load_version(built, run.wildcards.method, FULL, list(map(package_of, params.codes)))
    # An earlier run may have left meanings that this one's config does not ask for.
    model = replace(model, columns=params.columns, meanings=model.meanings if run.input.meanings else None)
    corpus, lists = model.corpus, (run.input.exclude or None, run.input.only or None)
    rules = model.rules(*lists, params.max_per_artist, params.other_versions, params.literal_titles)
    stored = run.input.queries
    queries = store.load(stored, QueryTable, corpus.origin) if stored else QueryTable.of_corpus(corpus)
    write_table(model.tables(queries, params.n, rules, run.wildcards.shard), run.output.table, corpus.origin.synthetic)

"""Carry a served method's weights over to today's corpus."""

from pathlib import Path

from segue.classes import package_of
from segue.data import served, store
from segue.data.corpus import Corpus
from segue.pipeline.job import job
from segue.refreshing import refreshed

with job() as run:
    version = served.open_served(Path(run.params.results), run.wildcards.method)
    old, new = Corpus.load(version.layout.corpus()), Corpus.load(run.input.corpus)
    folder = version.layout.stored(run.wildcards.method)
    stored = store.load(folder, object, old.origin, [package_of(run.params.code)])
    settings = store.read_manifest(folder)["settings"]
    tables = {file.stem: store.scan_table(file).collect() for file in run.input.tables}
    store.save(refreshed(stored, run.params.code, settings, old, new, tables), run.output.stored, new.origin, settings)

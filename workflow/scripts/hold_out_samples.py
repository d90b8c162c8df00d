"""Split the corpus by the protocol: the samples, and the corpora that know nothing of their answers."""

import polars as pl

from segue.data import store
from segue.data.corpus import Corpus
from segue.data.samples import REPORTED, TRAINING
from segue.evaluation.protocols.own import read_own
from segue.evaluation.protocols.splitting import WHY_EMPTY, split
from segue.evaluation.settings import Samples
from segue.pipeline.job import job, log
from segue.sources.tables.settings import ReadSettings

with job() as run:
    corpus, settings = Corpus.load(run.input.corpus), Samples(**run.params.settings)
    members = pl.read_parquet(run.input.members, glob=False) if run.input.members else None
    own = (
        read_own(run.input.queries, run.input.answers, ReadSettings.of(run.params.reading))
        if settings.queries
        else None
    )
    corpora, samples = split(corpus, settings, members, own)
    if not len(samples[REPORTED].queries):
        log.warning("there is no playlist to test on. %s", WHY_EMPTY[settings.protocol])
    for name, training in corpora.items():
        training.save(getattr(run.output, f"{name}_corpus"))
    for name, (queries, answers) in samples.items():
        origin = corpus.origin._replace(catalogue=corpora[TRAINING[settings.protocol][name]].origin.catalogue)
        store.save(queries, getattr(run.output, f"{name}_queries"), origin)
        store.save(answers, getattr(run.output, f"{name}_answers"), origin)

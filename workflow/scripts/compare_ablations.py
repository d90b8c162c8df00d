"""Measure on LARGE1 what the ranker loses without each group of features."""

import json
from dataclasses import replace

from segue.data import store
from segue.data.corpus import Corpus
from segue.data.masking import Answers
from segue.data.queries import Queries
from segue.errors import InputError
from segue.evaluation.tables import write_csv
from segue.hybrids.ranker.ablation import WHOLE, ablation
from segue.hybrids.ranker.network import Network
from segue.hybrids.ranker.ranker import Ranker
from segue.pipeline.job import job

with job() as run:
    if not run.input.networks:
        raise InputError(f"there is no ranker to ablate: {json.loads(run.input.verdict.read_bytes())['reason']}")
    corpus = Corpus.load(run.input.corpus)
    whole = store.load(run.input.model, Ranker, corpus.origin)
    rankers = {folder.name: replace(whole, network=store.load(folder, Network)) for folder in run.input.networks}
    queries, answers = store.load(run.input.queries, Queries), store.load(run.input.answers, Answers)
    write_csv(ablation(rankers | {WHOLE: whole}, queries, answers, corpus), run.output.table, corpus.origin)

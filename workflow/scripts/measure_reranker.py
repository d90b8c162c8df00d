"""Measure META-RERANK's effect on LARGE2."""

import json

from segue.data import store
from segue.data.corpus import Corpus
from segue.data.masking import Answers
from segue.data.queries import Queries
from segue.data.ranking import Ranking
from segue.hybrids.meta_rerank import MetaRerank
from segue.hybrids.rerank_effect import effect
from segue.pipeline.job import job

with job() as run:
    corpus = Corpus.load(run.input.corpus)
    queries, answers = store.load(run.input.queries, Queries), store.load(run.input.answers, Answers, corpus.origin)
    reranker = store.load(run.input.hybrid, MetaRerank, corpus.origin)
    run.output.effect.write_text(
        json.dumps(effect(reranker, Ranking.load(run.input.base), queries, answers, corpus), indent=1)
    )

"""Choose META-RERANK's threshold on LARGE1."""

from segue.data import store
from segue.data.masking import Answers
from segue.data.queries import Queries
from segue.data.ranking import Ranking
from segue.hybrids.meta_rerank import MetaRerank
from segue.pipeline.job import job

with job() as run:
    origin, settings = store.origin_of(run.input.queries), run.params.settings
    queries, answers = store.load(run.input.queries, Queries), store.load(run.input.answers, Answers, origin)
    reranker = MetaRerank.of(settings["base"], store.scan_table(run.input.features).collect(), queries.seeds.width)
    tuned = reranker.tuned(
        settings["thresholds"], queries, answers.hidden, Ranking.load(run.input.base), run.params.measure
    )
    store.save(tuned, run.output.hybrid, origin, settings)

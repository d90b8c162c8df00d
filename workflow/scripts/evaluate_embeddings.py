"""Score every embedding, and each network's untrained self, on the test playlists."""

from segue.data import store
from segue.data.corpus import Corpus
from segue.data.filtering import Filtered
from segue.embeddings.embedding import load_embedding
from segue.embeddings.genres import Genres
from segue.evaluation.discovery_findings import UNTRAINED, Evaluation, finding_table, score_table
from segue.evaluation.discovery_tasks import Exam
from segue.pipeline.job import job, log

with job() as run:
    corpus, data = Corpus.load(run.input.corpus), store.load(run.input.data, Filtered)
    genres = store.load(run.input.genres, Genres)
    exam = Exam.of(data, corpus.titles.gather(data.playlists), genres.labels, **run.params.settings)
    skipped = exam.skipped | ({"genre": genres.skipped} if genres.skipped else {})
    for task, reason in skipped.items():
        log.warning("the %s task is skipped: %s", task, reason)
    values = {}
    for folder in run.input.embeddings:
        embedding = load_embedding(folder, corpus.origin)
        values[folder.name] = exam.scores(embedding.embed)
        if hasattr(embedding, "untrained"):
            values[folder.name + UNTRAINED] = exam.scores(embedding.untrained().embed)
    scores = score_table(values, {name: task.chance for name, task in exam.tasks.items()})
    evaluation = Evaluation(scores, finding_table(values), exam.pool.height, skipped)
    store.save(evaluation, run.output.evaluation, corpus.origin, run.params.settings)

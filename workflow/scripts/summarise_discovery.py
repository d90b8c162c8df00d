"""Gather discovery's results as plain files, with a map and example neighbours."""

import json

from segue.data import store
from segue.data.corpus import Corpus
from segue.data.filtering import Filtered
from segue.embeddings import similar, views
from segue.embeddings.choice import Choice
from segue.embeddings.genres import Genres
from segue.evaluation.discovery_findings import Evaluation
from segue.pipeline.job import job

with job() as run:
    corpus, data = Corpus.load(run.input.corpus), store.load(run.input.data, Filtered)
    genres, evaluation = store.load(run.input.genres, Genres), store.load(run.input.evaluation, Evaluation)
    chosen, folder = similar.load(run.input.corpus.parent.parent), run.output.summary
    folder.mkdir()
    data.counts.write_csv(folder / "filter.csv")
    genres.counts.write_csv(folder / "genres.csv")
    evaluation.scores.write_csv(folder / "scores.csv")
    evaluation.findings.write_csv(folder / "findings.csv")
    views.index_checks(run.input.indexes).write_csv(folder / "indexes.csv")
    views.playlist_map(corpus, data, genres.labels, chosen.embedding, run.params.points, run.params.seed).write_parquet(
        folder / "map.parquet"
    )
    views.example_neighbours(corpus, data, genres.labels, chosen, run.params.examples).write_parquet(
        folder / "neighbours.parquet"
    )
    sizes = {"training": len(data.training), "validation": len(data.validation), "test": len(data.test)}
    facts = {"format": store.FORMAT, "synthetic": corpus.origin.synthetic, "chosen": chosen.name}
    facts |= {"validation": store.load(run.input.choice, Choice).scores, "playlists": sizes | {"pool": evaluation.pool}}
    facts |= {"genres": genres.checks, "skipped": evaluation.skipped, "notes": data.notes}
    (folder / "summary.json").write_text(json.dumps(facts, indent=1))

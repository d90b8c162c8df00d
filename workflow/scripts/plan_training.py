"""Choose the ranker's training queries, and see whether there are enough."""

import json

from segue.data.corpus import Corpus
from segue.hybrids.ranker.plan import plan
from segue.pipeline.job import job, log

with job() as run:
    corpus, settings = Corpus.load(run.input.corpus), run.params.settings
    masks = plan(corpus, settings["queries"], run.params.most_followers, settings["seed"])
    playlists, fewest = masks["playlist"].n_unique(), settings["fewest_playlists"]
    verdict = {"trained": playlists >= fewest, "queries": len(masks), "synthetic": corpus.origin.synthetic}
    if playlists < fewest:
        verdict["reason"] = (
            f"the {run.wildcards.corpus} corpus has {playlists} playlists to train on, and the ranker needs {fewest}"
        )
        log.warning("%s: there, main is %s", verdict["reason"], run.params.fallback)
    masks.write_parquet(run.output.masks)
    run.output.verdict.write_text(json.dumps(verdict))

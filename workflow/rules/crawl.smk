# The crawls. Their data is no rule's output, so nothing that Snakemake deletes or redoes can touch it.

import dataclasses
import time

from segue.pipeline.targets import named_targets
from segue.sources.spotify.checkpoint import revision

CRAWL_DIR = Path(CONFIG["crawl_dir"]).expanduser().resolve()
CRAWLS = ["crawl_login", "crawl_playlists", "crawl_genres", "crawl_features"]
TARGETS = named_targets()
OTHER_CORPUS = INPUTS.kind != "demo" and INPUTS.playlists != CRAWL_DIR

with plain_errors():
    if TARGETS & set(CRAWLS) and CRAWL_DIR.is_relative_to(RESULTS.resolve()):
        raise InputError(f"crawl_dir lies in results={RESULTS}, which must be safe to delete; name another folder")

if INPUTS.kind == "crawl":

    rule ingest_crawl:
        output:
            corpus=directory(CORPUS),
        threads: THREADS
        params:
            unstamped_folder=str(INPUTS.playlists),
            revision=revision(INPUTS.playlists, "playlists"),
        script:
            "../scripts/ingest_crawl.py"


if TARGETS and TARGETS <= set(CRAWLS[:2] if OTHER_CORPUS else CRAWLS):
    # These build no results and may run for days, so their logs and their lock go beside the crawl.
    RESULTS = CRAWL_DIR / "runs"
    INPUTS = dataclasses.replace(INPUTS, kind="crawl", playlists=CRAWL_DIR, results=RESULTS)
    LACKING = {}

# `now` makes a crawl run whenever it is named.
CRAWL_PARAMS = {"folder": str(CRAWL_DIR), "settings": CONFIG["crawl"], "now": time.time()}
CRAWL_SUMMARY = {name: RESULTS / f"crawls/{name}.json" for name in CRAWLS}
# Crawls that are named together run one after the other.
EARLIER_CRAWLS = {
    name: [CRAWL_SUMMARY[other] for other in CRAWLS[:place] if other in TARGETS] for place, name in enumerate(CRAWLS)
}


rule crawl_login:
    output:
        summary=CRAWL_SUMMARY["crawl_login"],
    localrule: True
    params:
        **CRAWL_PARAMS,
    script:
        "../scripts/crawl_login.py"


rule crawl_playlists:
    input:
        after=EARLIER_CRAWLS["crawl_playlists"],
    output:
        summary=CRAWL_SUMMARY["crawl_playlists"],
    localrule: True
    params:
        **CRAWL_PARAMS,
        terms=CONFIG["crawl"]["terms"] or str(ROOT / "resources/genre_terms.txt"),
    script:
        "../scripts/crawl_playlists.py"


rule crawl_genres:
    input:
        after=EARLIER_CRAWLS["crawl_genres"],
        corpus=CORPUS if OTHER_CORPUS else [],
    output:
        summary=CRAWL_SUMMARY["crawl_genres"],
    localrule: True
    params:
        **CRAWL_PARAMS,
    script:
        "../scripts/crawl_genres.py"


rule crawl_features:
    input:
        after=EARLIER_CRAWLS["crawl_features"],
        corpus=CORPUS if OTHER_CORPUS else [],
    output:
        summary=CRAWL_SUMMARY["crawl_features"],
    localrule: True
    params:
        **CRAWL_PARAMS,
    script:
        "../scripts/crawl_features.py"

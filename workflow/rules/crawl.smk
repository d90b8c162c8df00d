# The crawls. Their data is no rule's output, so nothing that Snakemake deletes or redoes can touch it.

import time

from segue.pipeline.inputs import CRAWLS

CRAWL_DIR = absolute(CONFIG["crawl_dir"])
OTHER_CORPUS = INPUTS.kind != "demo" and INPUTS.playlists != CRAWL_DIR
# `now` makes a crawl run whenever it is named. It waits on the network, and tries again by its own rules.
CRAWL_PARAMS = {"folder": str(CRAWL_DIR), "settings": CONFIG["crawl"], "now": time.time()}
CRAWL_SUMMARY = {name: RESULTS / f"crawls/{name}.json" for name in CRAWLS}
# Crawls that are named together run one after the other.
EARLIER_CRAWLS = {
    name: [CRAWL_SUMMARY[other] for other in CRAWLS[:place] if other in named_targets()]
    for place, name in enumerate(CRAWLS)
}


if named_targets() and named_targets() <= set(CRAWLS):
    # No method runs, so none is missed.
    LACKING = {}

if INPUTS.kind == "crawl":

    rule ingest_crawl:
        input:
            tracks=given(INPUTS.tracks),
        output:
            corpus=directory(CORPUS),
        log:
            RESULTS / "logs/ingest_crawl.log",
        benchmark:
            RESULTS / "benchmarks/ingest_crawl.tsv"
        conda:
            "../envs/segue.yaml"
        threads: THREADS
        resources:
            **requests("ingest_crawl"),
        params:
            unstamped_folder=lambda w: str(INPUTS.playlists),
            revision=INPUTS.revisions.get("playlists"),
            settings=CATALOGUE_READING,
        script:
            "../scripts/ingest_crawl.py"


rule crawl_login:
    output:
        summary=CRAWL_SUMMARY["crawl_login"],
    log:
        RESULTS / "logs/crawl_login.log",
    benchmark:
        RESULTS / "benchmarks/crawl_login.tsv"
    retries: 0
    localrule: True
    conda:
        "../envs/segue.yaml"
    params:
        **CRAWL_PARAMS,
    script:
        "../scripts/crawl_login.py"


rule crawl_playlists:
    input:
        after=EARLIER_CRAWLS["crawl_playlists"],
    output:
        summary=CRAWL_SUMMARY["crawl_playlists"],
    log:
        RESULTS / "logs/crawl_playlists.log",
    benchmark:
        RESULTS / "benchmarks/crawl_playlists.tsv"
    retries: 0
    localrule: True
    conda:
        "../envs/segue.yaml"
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
    log:
        RESULTS / "logs/crawl_genres.log",
    benchmark:
        RESULTS / "benchmarks/crawl_genres.tsv"
    retries: 0
    localrule: True
    conda:
        "../envs/segue.yaml"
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
    log:
        RESULTS / "logs/crawl_features.log",
    benchmark:
        RESULTS / "benchmarks/crawl_features.tsv"
    retries: 0
    localrule: True
    conda:
        "../envs/segue.yaml"
    params:
        **CRAWL_PARAMS,
    script:
        "../scripts/crawl_features.py"

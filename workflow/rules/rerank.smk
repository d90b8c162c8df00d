# Re-ranking by audio features, for the creative track.


rule tune_reranker:
    input:
        features=RESULTS / "tables/audio_features.parquet",
        queries=RESULTS / "queries/large1",
        answers=RESULTS / "answers/large1",
        base=lambda w: rankings("large1", METHODS[w.method].settings["base"]),
    output:
        hybrid=directory(RESULTS / "hybrids/{method}"),
    wildcard_constraints:
        method=of_kind("reranker"),
    params:
        settings=lambda w: METHODS[w.method].settings,
    script:
        "../scripts/tune_reranker.py"


rule measure_reranker:
    input:
        corpus=CORPUS,
        hybrid=RESULTS / "hybrids/{method}",
        queries=RESULTS / "queries/large2",
        answers=RESULTS / "answers/large2",
        base=lambda w: rankings("large2", METHODS[w.method].settings["base"]),
    output:
        effect=RESULTS / "evaluation/reranking/{method}.json",
    script:
        "../scripts/measure_reranker.py"

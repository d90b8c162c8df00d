# Re-ranking by audio features, for the creative track.


rule tune_reranker:
    input:
        features=LAYOUT.table("audio_features"),
        queries=LAYOUT.queries(TUNING),
        answers=LAYOUT.answers(TUNING),
        base=lambda w: rankings(TUNING, METHODS[w.method].settings["base"]),
    output:
        hybrid=directory(LAYOUT.hybrid("{method}")),
    log:
        RESULTS / "logs/tune_reranker/{method}.log",
    benchmark:
        RESULTS / "benchmarks/tune_reranker/{method}.tsv"
    wildcard_constraints:
        method=of_kind("reranker"),
    conda:
        "../envs/segue.yaml"
    resources:
        **requests("tune_reranker"),
    params:
        settings=lambda w: METHODS[w.method].settings,
        measure=METRICS.measure,
    script:
        "../scripts/tune_reranker.py"


rule measure_reranker:
    input:
        corpus=CORPUS,
        hybrid=LAYOUT.hybrid("{method}"),
        queries=LAYOUT.queries(REPORTED),
        answers=LAYOUT.answers(REPORTED),
        base=lambda w: rankings(REPORTED, METHODS[w.method].settings["base"]),
    output:
        effect=RESULTS / "evaluation/reranking/{method}.json",
    log:
        RESULTS / "logs/measure_reranker/{method}.log",
    benchmark:
        RESULTS / "benchmarks/measure_reranker/{method}.tsv"
    conda:
        "../envs/segue.yaml"
    resources:
        **requests("measure_reranker"),
    script:
        "../scripts/measure_reranker.py"

# Fitting, ranking, combining and submitting: the same rules for every method.


rule fit_model:
    input:
        corpus=LAYOUT.corpus("{corpus}"),
        found=lambda w: LAYOUT.search(w.method) if METHODS[w.method].kind == "searched" else [],
    output:
        model=directory(LAYOUT.model("{corpus}", "{method}")),
    log:
        RESULTS / "logs/fit_model/{corpus}/{method}.log",
    benchmark:
        RESULTS / "benchmarks/fit_model/{corpus}/{method}.tsv"
    wildcard_constraints:
        method=of_kind("model", "searched"),
    conda:
        "../envs/segue.yaml"
    threads: lambda w: THREADS if METHODS[w.method].threaded_fit else 1
    resources:
        **gpu_requests("fit_model", lambda w: METHODS[w.method].settings.get("device") == "gpu"),
    params:
        code=lambda w: METHODS[w.method].code,
        settings=lambda w: METHODS[w.method].settings,
    script:
        "../scripts/fit_model.py"


rule rank_queries:
    input:
        corpus=lambda w: LAYOUT.corpus(CORPUS_OF[w.queries]),
        model=lambda w: stored_method(CORPUS_OF[w.queries], w.method),
        queries=LAYOUT.queries("{queries}"),
    output:
        ranking=directory(LAYOUT.ranking("{queries}", "{method}", "{shard}")),
    log:
        RESULTS / "logs/rank_queries/{method}/{queries}/{shard}.log",
    benchmark:
        RESULTS / "benchmarks/rank_queries/{method}/{queries}/{shard}.tsv"
    wildcard_constraints:
        method=of_kind("model", "searched", "ranker"),
    conda:
        "../envs/segue.yaml"
    threads: lambda w: THREADS if METHODS[w.method].kind == "ranker" else HALF_THREADS
    resources:
        **requests("rank_queries"),
    params:
        code=lambda w: METHODS[w.method].code,
    script:
        "../scripts/rank_queries.py"


rule declare_hybrid:
    input:
        corpus=CORPUS,
    output:
        hybrid=directory(LAYOUT.hybrid("{method}")),
    log:
        RESULTS / "logs/declare_hybrid/{method}.log",
    benchmark:
        RESULTS / "benchmarks/declare_hybrid/{method}.tsv"
    wildcard_constraints:
        method=of_kind("hybrid"),
    localrule: True
    conda:
        "../envs/segue.yaml"
    resources:
        **requests("declare_hybrid"),
    params:
        code=lambda w: METHODS[w.method].code,
        settings=lambda w: METHODS[w.method].settings,
    script:
        "../scripts/declare_hybrid.py"


rule combine_rankings:
    input:
        hybrid=LAYOUT.hybrid("{method}"),
        queries=LAYOUT.queries("{queries}"),
        parts=lambda w: [LAYOUT.ranking(w.queries, part, w.shard) for part in METHODS[w.method].parts],
    output:
        ranking=directory(LAYOUT.ranking("{queries}", "{method}", "{shard}")),
    log:
        RESULTS / "logs/combine_rankings/{method}/{queries}/{shard}.log",
    benchmark:
        RESULTS / "benchmarks/combine_rankings/{method}/{queries}/{shard}.tsv"
    wildcard_constraints:
        method=of_kind("hybrid", "tuned", "reranker"),
    localrule: True
    conda:
        "../envs/segue.yaml"
    resources:
        **requests("combine_rankings"),
    params:
        code=lambda w: METHODS[w.method].code,
    script:
        "../scripts/combine_rankings.py"


rule write_submission:
    input:
        corpus=CORPUS,
        queries=LAYOUT.queries("challenge"),
        ranking=lambda w: rankings("challenge", w.method),
    output:
        submission=LAYOUT.submission("{method}"),
    log:
        RESULTS / "logs/write_submission/{method}.log",
    benchmark:
        RESULTS / "benchmarks/write_submission/{method}.tsv"
    localrule: True
    conda:
        "../envs/segue.yaml"
    resources:
        **requests("write_submission"),
    params:
        team=CONFIG["team"],
        track=lambda w: "creative" if METHODS[w.method].uses_outside_data else "main",
    script:
        "../scripts/write_submission.py"


rule submit:
    input:
        lambda _: submissions(name for name in ("main", "creative") if name in METHODS),


EVERYTHING += submissions(METHODS) if INPUTS.challenge else [stored_method("full", method) for method in METHODS]

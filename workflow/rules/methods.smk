# Fitting, ranking, combining and submitting: the same rules for every method.


rule fit_model:
    input:
        corpus=RESULTS / "corpora/{corpus}",
        found=lambda w: RESULTS / f"searches/{w.method}.json" if METHODS[w.method].kind == "searched" else [],
    output:
        model=directory(RESULTS / "models/{corpus}/{method}"),
    wildcard_constraints:
        method=of_kind("model", "searched"),
    threads: lambda w: THREADS if METHODS[w.method].threaded_fit else 1
    params:
        code=lambda w: METHODS[w.method].code,
        settings=lambda w: METHODS[w.method].settings,
    script:
        "../scripts/fit_model.py"


rule rank_queries:
    input:
        corpus=lambda w: RESULTS / "corpora" / CORPUS_OF[w.queries],
        model=lambda w: stored_method(CORPUS_OF[w.queries], w.method),
        queries=RESULTS / "queries/{queries}",
    output:
        ranking=directory(RESULTS / "rankings/{queries}/{method}/{shard}"),
    wildcard_constraints:
        method=of_kind("model", "searched"),
    threads: HALF_THREADS
    script:
        "../scripts/rank_queries.py"


rule declare_hybrid:
    input:
        corpus=CORPUS,
    output:
        hybrid=directory(RESULTS / "hybrids/{method}"),
    wildcard_constraints:
        method=of_kind("hybrid"),
    params:
        code=lambda w: METHODS[w.method].code,
        settings=lambda w: METHODS[w.method].settings,
    script:
        "../scripts/declare_hybrid.py"


rule combine_rankings:
    input:
        hybrid=RESULTS / "hybrids/{method}",
        queries=RESULTS / "queries/{queries}",
        parts=lambda w: [RESULTS / f"rankings/{w.queries}/{part}/{w.shard}" for part in METHODS[w.method].parts],
    output:
        ranking=directory(RESULTS / "rankings/{queries}/{method}/{shard}"),
    wildcard_constraints:
        method=of_kind("hybrid", "tuned", "reranker"),
    script:
        "../scripts/combine_rankings.py"


rule write_submission:
    input:
        corpus=CORPUS,
        queries=RESULTS / "queries/challenge",
        ranking=lambda w: rankings("challenge", w.method),
    output:
        submission=RESULTS / "submissions/{method}.csv.gz",
    params:
        team=CONFIG["team"],
        track=lambda w: "creative" if METHODS[w.method].kind == "reranker" else "main",
    script:
        "../scripts/write_submission.py"


rule submit:
    input:
        lambda _: submissions(name for name in ("main", "creative") if name in METHODS),


EVERYTHING += submissions(METHODS) if INPUTS.challenge else [stored_method("full", method) for method in METHODS]

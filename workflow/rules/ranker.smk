# The learned ranker: the three steps of its fit (see segue/ranker/fitting.py), its candidates and its ablation.

from segue.ranker.steps import Steps

STEPS = Steps(METHODS, LAYOUT)


rule fit_network:
    input:
        corpus=LAYOUT.corpus("{corpus}"),
    output:
        network=directory(LAYOUT.training("{corpus}", "{method}", "network-{network}")),
    log:
        RESULTS / "logs/fit_network/{corpus}/{method}/{network}.log",
    benchmark:
        RESULTS / "benchmarks/fit_network/{corpus}/{method}/{network}.tsv"
    wildcard_constraints:
        method=of_kind("ranker"),
        network=r"\d+",
    conda:
        "../envs/segue.yaml"
    resources:
        **gpu_requests("fit_network", lambda w: METHODS[w.method].settings["neural"]["device"] == "gpu"),
    params:
        settings=lambda w: STEPS.settings(w.method, "network"),
    script:
        "../scripts/fit_network.py"


rule train_ranker:
    input:
        corpus=LAYOUT.corpus("{corpus}"),
        networks=lambda w: STEPS.networks(w.corpus, w.method),
        tables=lambda w: STEPS.tables(w.method),
    output:
        weights=directory(LAYOUT.training("{corpus}", "{method}", "weights")),
    log:
        RESULTS / "logs/train_ranker/{corpus}/{method}.log",
    benchmark:
        RESULTS / "benchmarks/train_ranker/{corpus}/{method}.tsv"
    wildcard_constraints:
        method=of_kind("ranker"),
    conda:
        "../envs/segue.yaml"
    threads: THREADS
    resources:
        **requests("train_ranker"),
    params:
        settings=lambda w: STEPS.settings(w.method, "weights"),
    script:
        "../scripts/train_ranker.py"


rule index_ranker:
    input:
        corpus=LAYOUT.corpus("{corpus}"),
        weights=lambda w: STEPS.weights(w.corpus, w.method),
        networks=lambda w: STEPS.networks(w.corpus, w.method),
        tables=lambda w: STEPS.tables(w.method),
    output:
        model=directory(LAYOUT.model("{corpus}", "{method}")),
    log:
        RESULTS / "logs/index_ranker/{corpus}/{method}.log",
    benchmark:
        RESULTS / "benchmarks/index_ranker/{corpus}/{method}.tsv"
    wildcard_constraints:
        method=of_kind("ranker"),
    conda:
        "../envs/segue.yaml"
    resources:
        **requests("index_ranker"),
    params:
        settings=lambda w: METHODS[w.method].settings,
    script:
        "../scripts/index_ranker.py"


rule measure_candidates:
    input:
        model=LAYOUT.model(LOCAL, "main"),
        queries=LAYOUT.queries(REPORTED),
        answers=LAYOUT.answers(REPORTED),
    output:
        facts=RESULTS / "evaluation/ranker.json",
    log:
        RESULTS / "logs/measure_candidates.log",
    benchmark:
        RESULTS / "benchmarks/measure_candidates.tsv"
    conda:
        "../envs/segue.yaml"
    threads: HALF_THREADS
    resources:
        **requests("measure_candidates"),
    script:
        "../scripts/measure_candidates.py"


rule ablate_signals:
    input:
        corpus=LAYOUT.corpus(LOCAL),
        networks=STEPS.networks(LOCAL, "main"),
        tables=STEPS.tables("main"),
    output:
        table=RESULTS / "evaluation/ablation.csv",
    log:
        RESULTS / "logs/ablate_signals.log",
    benchmark:
        RESULTS / "benchmarks/ablate_signals.tsv"
    conda:
        "../envs/segue.yaml"
    threads: THREADS
    resources:
        **requests("ablate_signals", repeats=len(METHODS["main"].settings["signals"])),
    params:
        settings=STEPS.settings("main", "weights"),
    script:
        "../scripts/ablate_signals.py"


rule ablate:
    input:
        RESULTS / "evaluation/ablation.csv",

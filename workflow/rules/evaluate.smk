# Local samples, tuning on LARGE1, and scores.

EVALUATION = RESULTS / "evaluation"
SCORE_TABLES = ["scores", "means", "differences", "methods"]
OUTSIDE = CONFIG["outside"]
CHALLENGE = LAYOUT.queries("challenge") if INPUTS.challenge else []


rule draw_samples:
    input:
        corpus=CORPUS,
        challenge=CHALLENGE,
    output:
        members=RESULTS / "samples/members.parquet",
        quotas=RESULTS / "samples/quotas.parquet",
    log:
        RESULTS / "logs/draw_samples.log",
    benchmark:
        RESULTS / "benchmarks/draw_samples.tsv"
    conda:
        "../envs/segue.yaml"
    resources:
        **requests("draw_samples"),
    params:
        settings=CONFIG["samples"],
    script:
        "../scripts/draw_samples.py"


rule hold_out_samples:
    input:
        corpus=CORPUS,
        members=RESULTS / "samples/members.parquet",
    output:
        **{f"{name}_corpus": directory(LAYOUT.corpus(name)) for name in ("local", "small")},
        **{f"{name}_queries": directory(LAYOUT.queries(name)) for name in SAMPLES},
        **{f"{name}_answers": directory(LAYOUT.answers(name)) for name in SAMPLES},
    log:
        RESULTS / "logs/hold_out_samples.log",
    benchmark:
        RESULTS / "benchmarks/hold_out_samples.tsv"
    conda:
        "../envs/segue.yaml"
    resources:
        **requests("hold_out_samples"),
    params:
        seed=CONFIG["samples"]["seed"],
    script:
        "../scripts/hold_out_samples.py"


rule describe_samples:
    input:
        corpora=[LAYOUT.corpus(name) for name in ("full", "local", "small")],
        queries=[LAYOUT.queries(name) for name in CORPUS_OF if name in SAMPLES or INPUTS.challenge],
        answers=[LAYOUT.answers(name) for name in SAMPLES],
        quotas=RESULTS / "samples/quotas.parquet",
    output:
        samples=EVALUATION / "samples.csv",
        categories=EVALUATION / "categories.csv",
    log:
        RESULTS / "logs/describe_samples.log",
    benchmark:
        RESULTS / "benchmarks/describe_samples.tsv"
    conda:
        "../envs/segue.yaml"
    resources:
        **requests("describe_samples"),
    params:
        corpus_of=CORPUS_OF,
    script:
        "../scripts/describe_samples.py"


rule export_sample:
    input:
        corpus=CORPUS,
        queries=LAYOUT.queries("{sample}"),
        answers=LAYOUT.answers("{sample}"),
    output:
        challenge=RESULTS / "samples/{sample}/challenge_set.json",
        answers=RESULTS / "samples/{sample}/answers.json",
    log:
        RESULTS / "logs/export_sample/{sample}.log",
    benchmark:
        RESULTS / "benchmarks/export_sample/{sample}.tsv"
    conda:
        "../envs/segue.yaml"
    resources:
        **requests("export_sample"),
    script:
        "../scripts/export_sample.py"


rule read_submission:
    input:
        corpus=CORPUS,
        queries=LAYOUT.queries("{sample}"),
        submission=lambda w: given(absolute(OUTSIDE[w.outsider]["file"])),
    output:
        ranking=directory(RESULTS / "outside/{sample}/{outsider}/1-of-1"),
    log:
        RESULTS / "logs/read_submission/{outsider}/{sample}.log",
    benchmark:
        RESULTS / "benchmarks/read_submission/{outsider}/{sample}.tsv"
    conda:
        "../envs/segue.yaml"
    resources:
        **requests("read_submission"),
    script:
        "../scripts/read_submission.py"


rule search_settings:
    input:
        corpus=LAYOUT.corpus("local"),
        queries=LAYOUT.queries("large1"),
        answers=LAYOUT.answers("large1"),
    output:
        found=LAYOUT.search("{method}"),
    log:
        RESULTS / "logs/search_settings/{method}.log",
    benchmark:
        RESULTS / "benchmarks/search_settings/{method}.tsv"
    conda:
        "../envs/segue.yaml"
    threads: THREADS
    resources:
        **requests("search_settings", repeats=CONFIG["search"]["trials"]),
    params:
        code=lambda w: METHODS[w.method].code,
        settings=lambda w: METHODS[w.method].settings,
        ranges=lambda w: CONFIG["search"]["methods"][w.method.removesuffix("_searched")],
        trials=CONFIG["search"]["trials"],
        seed=CONFIG["search"]["seed"],
    script:
        "../scripts/search_settings.py"


rule tune_weights:
    input:
        queries=LAYOUT.queries("large1"),
        answers=LAYOUT.answers("large1"),
        rankings=all_rankings("large1", METHODS["tuned"].parts),
    output:
        hybrid=directory(LAYOUT.hybrid("tuned")),
        table=EVALUATION / "weights.csv",
    log:
        RESULTS / "logs/tune_weights.log",
    benchmark:
        RESULTS / "benchmarks/tune_weights.tsv"
    conda:
        "../envs/segue.yaml"
    threads: min(2, THREADS)
    resources:
        **requests("tune_weights"),
    params:
        settings=METHODS["tuned"].settings,
        by_title=[part for part in METHODS["tuned"].parts if METHODS[part].needs == "titles"],
    script:
        "../scripts/tune_weights.py"


rule score_sample:
    input:
        corpus=lambda w: LAYOUT.corpus(CORPUS_OF[w.sample]),
        queries=LAYOUT.queries("{sample}"),
        answers=LAYOUT.answers("{sample}"),
        rankings=lambda w: all_rankings(w.sample, METHODS)
        + [RESULTS / f"outside/{w.sample}/{name}/1-of-1" for name in OUTSIDE if OUTSIDE[name]["sample"] == w.sample],
    output:
        **{table: EVALUATION / "{sample}" / f"{table}.csv" for table in SCORE_TABLES},
    log:
        RESULTS / "logs/score_sample/{sample}.log",
    benchmark:
        RESULTS / "benchmarks/score_sample/{sample}.tsv"
    conda:
        "../envs/segue.yaml"
    resources:
        **requests("score_sample"),
    script:
        "../scripts/score_sample.py"


EVALUATED = [EVALUATION / sample / f"{table}.csv" for sample in SAMPLES for table in SCORE_TABLES]
EVALUATED += [EVALUATION / f"{table}.csv" for table in ("samples", "categories", "weights")]
EVALUATED += [EVALUATION / f"reranking/{name}.json" for name in METHODS if METHODS[name].kind == "reranker"]
EVALUATED += [EVALUATION / "ranker.json"]
EVERYTHING += EVALUATED


rule evaluate:
    input:
        EVALUATED,

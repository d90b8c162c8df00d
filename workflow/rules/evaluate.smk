# Local samples, tuning on LARGE1, and scores.

from segue.data.samples import scored_samples
from segue.evaluation.settings import Metrics

EVALUATION = RESULTS / "evaluation"
SCORE_TABLES = ["scores", "means", "differences", "methods"]
OUTSIDE = CONFIG["outside"]
CHALLENGE = LAYOUT.queries("challenge") if INPUTS.challenge else []
METRICS = Metrics(**CONFIG["metrics"])
SCORED = scored_samples(PROTOCOL)
OWN_TEST = {key: absolute(path) for key in ("queries", "answers") if (path := CONFIG["samples"][key])}
# Only the challenge's categories need a draw of their own.
DRAWN = {name: RESULTS / f"samples/{name}.parquet" if PROTOCOL == "challenge" else [] for name in ("members", "quotas")}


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
        members=DRAWN["members"],
        queries=given(OWN_TEST.get("queries")),
        answers=given(OWN_TEST.get("answers")),
    output:
        **{f"{name}_corpus": directory(LAYOUT.corpus(name)) for name in CORPORA if name != "full"},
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
        settings=CONFIG["samples"],
        reading=READING if OWN_TEST else {},
    script:
        "../scripts/hold_out_samples.py"


rule describe_samples:
    input:
        corpora=[LAYOUT.corpus(name) for name in CORPORA],
        queries=[LAYOUT.queries(name) for name in CORPUS_OF if name in SAMPLES or INPUTS.challenge],
        answers=[LAYOUT.answers(name) for name in SAMPLES],
        quotas=DRAWN["quotas"],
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
        protocol=PROTOCOL,
    script:
        "../scripts/describe_samples.py"


rule export_sample:
    input:
        corpus=lambda w: LAYOUT.corpus(CORPUS_OF[w.sample]),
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


rule export_tables:
    input:
        corpus=lambda w: LAYOUT.corpus(CORPUS_OF[w.sample]),
        queries=LAYOUT.queries("{sample}"),
        answers=LAYOUT.answers("{sample}"),
    output:
        training=RESULTS / "samples/{sample}/training.parquet",
        queries=RESULTS / "samples/{sample}/queries.parquet",
    log:
        RESULTS / "logs/export_tables/{sample}.log",
    benchmark:
        RESULTS / "benchmarks/export_tables/{sample}.tsv"
    conda:
        "../envs/segue.yaml"
    resources:
        **requests("export_tables"),
    script:
        "../scripts/export_tables.py"


rule read_submission:
    input:
        corpus=lambda w: LAYOUT.corpus(CORPUS_OF[w.sample]),
        queries=LAYOUT.queries("{sample}"),
        answers=LAYOUT.answers("{sample}"),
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
    params:
        reading=READING,
    script:
        "../scripts/read_submission.py"


rule search_settings:
    input:
        corpus=LAYOUT.corpus(CORPUS_OF[TUNING]),
        queries=LAYOUT.queries(TUNING),
        answers=LAYOUT.answers(TUNING),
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
        measure=METRICS.measure,
    script:
        "../scripts/search_settings.py"


rule tune_weights:
    input:
        corpus=CORPUS,
        queries=LAYOUT.queries(TUNING),
        answers=LAYOUT.answers(TUNING),
        rankings=all_rankings(TUNING, METHODS["tuned"].parts),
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
        measure=METRICS.measure,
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
    params:
        cutoffs=METRICS.every_cutoff,
    script:
        "../scripts/score_sample.py"


EVALUATED = [EVALUATION / sample / f"{table}.csv" for sample in SCORED for table in SCORE_TABLES]
EVALUATED += [EVALUATION / f"{table}.csv" for table in ("samples", "categories", "weights")]
EVALUATED += [EVALUATION / f"reranking/{name}.json" for name in METHODS if METHODS[name].kind == "reranker"]
EVALUATED += [EVALUATION / "ranker.json"]
EVERYTHING += EVALUATED


rule export_test:
    input:
        RESULTS / f"samples/{REPORTED}/queries.parquet",


rule evaluate:
    input:
        EVALUATED,

# The learned ranker: training queries, their candidates and features, training, ranking and ablation.

from segue.methods import FALLBACK

RANKER = METHODS["main"].settings
MOST_FOLLOWERS = CONFIG["samples"]["most_followers"]
TRAINING = {key: RANKER[key] for key in ("units", "epochs", "learning_rate", "weight_decay", "seed")}


checkpoint plan_training:
    input:
        corpus=RESULTS / "corpora/{corpus}",
    output:
        masks=RESULTS / "training/{corpus}/masks.parquet",
        verdict=RESULTS / "training/{corpus}/verdict.json",
    log:
        RESULTS / "logs/plan_training/{corpus}.log",
    benchmark:
        RESULTS / "benchmarks/plan_training/{corpus}.tsv"
    conda:
        "../envs/segue.yaml"
    resources:
        **requests("plan_training"),
    params:
        settings={key: RANKER[key] for key in ("queries", "fewest_playlists", "seed")},
        most_followers=MOST_FOLLOWERS,
        fallback=FALLBACK,
    script:
        "../scripts/plan_training.py"


rule build_examples:
    input:
        corpus=RESULTS / "corpora/{corpus}",
        masks=RESULTS / "training/{corpus}/masks.parquet",
    output:
        examples=directory(RESULTS / "training/{corpus}/examples"),
    log:
        RESULTS / "logs/build_examples/{corpus}.log",
    benchmark:
        RESULTS / "benchmarks/build_examples/{corpus}.tsv"
    conda:
        "../envs/segue.yaml"
    threads: THREADS
    resources:
        **requests("build_examples"),
    params:
        settings={key: RANKER[key] for key in ("neighbours", "candidates", "seed")},
        most_followers=MOST_FOLLOWERS,
    script:
        "../scripts/build_examples.py"


rule train_ranker:
    input:
        corpus=RESULTS / "corpora/{corpus}",
        verdict=RESULTS / "training/{corpus}/verdict.json",
        examples=lambda w: RESULTS / f"training/{w.corpus}/examples" if trainable(w.corpus) else [],
    output:
        model=directory(RESULTS / "models/{corpus}/main"),
    log:
        RESULTS / "logs/train_ranker/{corpus}.log",
    benchmark:
        RESULTS / "benchmarks/train_ranker/{corpus}.tsv"
    conda:
        "../envs/segue.yaml"
    resources:
        **requests("train_ranker"),
    params:
        training=TRAINING,
        ranking={key: RANKER[key] for key in ("neighbours", "candidates", "artist_bonus")},
        most_followers=MOST_FOLLOWERS,
        fallback=FALLBACK,
    script:
        "../scripts/train_ranker.py"


rule rank_candidates:
    input:
        corpus=lambda w: RESULTS / "corpora" / CORPUS_OF[w.queries],
        verdict=lambda w: RESULTS / "training" / CORPUS_OF[w.queries] / "verdict.json",
        model=lambda w: stored_method(CORPUS_OF[w.queries], "main"),
        queries=RESULTS / "queries/{queries}",
        fallback=lambda w: (
            [] if trainable(CORPUS_OF[w.queries]) else RESULTS / f"rankings/{w.queries}/{FALLBACK}/{w.shard}"
        ),
    output:
        ranking=directory(RESULTS / "rankings/{queries}/main/{shard}"),
    log:
        RESULTS / "logs/rank_candidates/{queries}/{shard}.log",
    benchmark:
        RESULTS / "benchmarks/rank_candidates/{queries}/{shard}.tsv"
    conda:
        "../envs/segue.yaml"
    threads: THREADS
    resources:
        **requests("rank_candidates"),
    script:
        "../scripts/rank_candidates.py"


rule measure_candidates:
    input:
        verdict=RESULTS / "training/local/verdict.json",
        model=RESULTS / "models/local/main",
        queries=RESULTS / "queries/large2",
        answers=RESULTS / "answers/large2",
    output:
        facts=RESULTS / "evaluation/ranker.json",
    log:
        RESULTS / "logs/measure_candidates.log",
    benchmark:
        RESULTS / "benchmarks/measure_candidates.tsv"
    conda:
        "../envs/segue.yaml"
    threads: THREADS
    resources:
        **requests("measure_candidates"),
    script:
        "../scripts/measure_candidates.py"


rule train_without:
    input:
        examples=RESULTS / "training/local/examples",
    output:
        scores=RESULTS / "training/local/without/{group}.parquet",
    log:
        RESULTS / "logs/train_without/{group}.log",
    benchmark:
        RESULTS / "benchmarks/train_without/{group}.tsv"
    conda:
        "../envs/segue.yaml"
    resources:
        **requests("train_without"),
    params:
        training=TRAINING,
    script:
        "../scripts/train_without.py"


rule compare_ablations:
    input:
        corpus=RESULTS / "corpora/local",
        verdict=RESULTS / "training/local/verdict.json",
        scores=lambda _: [
            RESULTS / f"training/local/without/{group}.parquet" for group in feature_groups() if trainable("local")
        ],
    output:
        table=RESULTS / "evaluation/ablation.csv",
    log:
        RESULTS / "logs/compare_ablations.log",
    benchmark:
        RESULTS / "benchmarks/compare_ablations.tsv"
    conda:
        "../envs/segue.yaml"
    resources:
        **requests("compare_ablations"),
    script:
        "../scripts/compare_ablations.py"


rule ablate:
    input:
        RESULTS / "evaluation/ablation.csv",

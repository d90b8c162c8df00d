# The nightly job: a table of recommendations, and the refresh that keeps trained weights.

from segue.methods import with_parts

QUERY_TABLE = LAYOUT.queries("recommend")
RECOMMEND = CONFIG["recommend"]
# The table of costs knows 10,000 queries. A corpus has a playlist for about every 50 entries.
RECOMMEND_REPEATS = max(1, ENTRIES / 50 / 10_000)


if INPUTS.queries:

    rule ingest_queries:
        input:
            corpus=CORPUS,
            table=given(INPUTS.queries),
        output:
            queries=directory(QUERY_TABLE),
        log:
            RESULTS / "logs/ingest_queries.log",
        benchmark:
            RESULTS / "benchmarks/ingest_queries.tsv"
        conda:
            "../envs/segue.yaml"
        threads: THREADS
        resources:
            **requests("ingest_queries"),
        params:
            settings=READING,
        script:
            "../scripts/ingest_queries.py"


if MEANINGS:

    rule encode_titles:
        input:
            corpus=CORPUS,
        output:
            meanings=directory(LAYOUT.meanings),
        log:
            RESULTS / "logs/encode_titles.log",
        benchmark:
            RESULTS / "benchmarks/encode_titles.tsv"
        conda:
            "../envs/segue.yaml"
        threads: THREADS
        resources:
            **requests("encode_titles"),
        params:
            encoder=CONFIG["title_encoder"],
            limit=CONFIG["encoded_titles"],
        script:
            "../scripts/encode_titles.py"


rule titles:
    input:
        lambda _: meanings(),


rule recommend_tracks:
    input:
        corpus=CORPUS,
        stored=lambda w: [stored_method("full", name) for name in with_parts(w.method, METHODS)],
        queries=QUERY_TABLE if INPUTS.queries else [],
        meanings=MEANINGS,
        exclude=given(INPUTS.exclude),
        only=given(INPUTS.only),
    output:
        table=LAYOUT.recommendation_shard("{method}", "{shard}"),
    log:
        RESULTS / "logs/recommend_tracks/{method}/{shard}.log",
    benchmark:
        RESULTS / "benchmarks/recommend_tracks/{method}/{shard}.tsv"
    conda:
        "../envs/segue.yaml"
    threads: THREADS
    resources:
        **requests("recommend_tracks", repeats=RECOMMEND_REPEATS),
    params:
        code=lambda w: METHODS[w.method].code,
        codes=lambda w: [METHODS[name].code for name in with_parts(w.method, METHODS)],
        n=RECOMMEND["n"],
        max_per_artist=RECOMMEND["max_per_artist"],
        other_versions=RECOMMEND["other_versions"],
        literal_titles=RECOMMEND["literal_titles"],
        # The stamp sees the files, but not which rule each one is for.
        lists=[key for key in ("exclude", "only") if RECOMMEND[key]],
        columns={key: header for key, header in READING["columns"].items() if header},
    script:
        "../scripts/recommend_tracks.py"


rule write_recommendations:
    input:
        corpus=CORPUS,
        shards=lambda w: [LAYOUT.recommendation_shard(w.method, shard) for shard in SHARDS],
    output:
        # Yesterday's file stays until today's replaces it.
        table=update(LAYOUT.recommendations("{method}", "{suffix,parquet|csv}")),
    log:
        RESULTS / "logs/write_recommendations/{method}/{suffix}.log",
    benchmark:
        RESULTS / "benchmarks/write_recommendations/{method}/{suffix}.tsv"
    conda:
        "../envs/segue.yaml"
    resources:
        **requests("write_recommendations", repeats=RECOMMEND_REPEATS),
    script:
        "../scripts/write_recommendations.py"


rule recommend:
    input:
        LAYOUT.recommendations("main"),


if REFRESH.trained:

    rule refresh_model:
        input:
            corpus=CORPUS,
            tables=lambda w: [LAYOUT.table(name) for name in METHODS[w.method].tables],
        output:
            stored=directory(LAYOUT.model("full", "{method}")),
        log:
            RESULTS / "logs/refresh_model/{method}.log",
        benchmark:
            RESULTS / "benchmarks/refresh_model/{method}.tsv"
        wildcard_constraints:
            method="|".join(REFRESH.trained),
        conda:
            "../envs/segue.yaml"
        threads: THREADS
        resources:
            **requests("refresh_model"),
        params:
            code=lambda w: METHODS[w.method].code,
        script:
            "../scripts/refresh_method.py"

    ruleorder: refresh_model > index_ranker > fit_model


if REFRESH.tuned:

    rule refresh_hybrid:
        input:
            corpus=CORPUS,
            tables=lambda w: [LAYOUT.table("audio_features")] * METHODS[w.method].uses_outside_data,
        output:
            stored=directory(LAYOUT.hybrid("{method}")),
        log:
            RESULTS / "logs/refresh_hybrid/{method}.log",
        benchmark:
            RESULTS / "benchmarks/refresh_hybrid/{method}.tsv"
        wildcard_constraints:
            method="|".join(REFRESH.tuned),
        conda:
            "../envs/segue.yaml"
        resources:
            **requests("refresh_hybrid"),
        params:
            code=lambda w: METHODS[w.method].code,
        script:
            "../scripts/refresh_method.py"

    ruleorder: refresh_hybrid > tune_weights > tune_reranker


if CONFIG["refresh"]:
    # A refresh renews what the folder serves, and measures nothing.
    EVERYTHING = [stored_method("full", name) for name in METHODS if name in REFRESH.methods or name == "main"]
    EVERYTHING += [LAYOUT.choice, *INDEXES] * REFRESH.has_discovery
    EVERYTHING += [LAYOUT.recommendations("main")] * LAYOUT.recommendations("main").exists()
EVERYTHING = [*EVERYTHING, *MEANINGS]
if INPUTS.queries:
    EVERYTHING = [*EVERYTHING, LAYOUT.recommendations("main")]

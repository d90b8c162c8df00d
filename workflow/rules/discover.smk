# Playlist embeddings and discovery.

from segue.embeddings.registry import declared_embeddings

DISCOVER = CONFIG["discover"]
EMBEDDINGS = declared_embeddings(DISCOVER)
FILTERED = RESULTS / "discovery/filtered"
INDEXES = [LAYOUT.index(name) for name in EMBEDDINGS]

with plain_errors():
    GENRE_PARENTS = absolute(DISCOVER["genres"]["parents"] or ROOT / "resources/genre_parents.csv")
    if INPUTS.artist_genres and not GENRE_PARENTS.is_file():
        raise InputError(f"config key discover.genres.parents: there is no file {GENRE_PARENTS}")


wildcard_constraints:
    embedding="|".join(EMBEDDINGS),


rule filter_playlists:
    input:
        corpus=CORPUS,
    output:
        data=directory(FILTERED),
    log:
        RESULTS / "logs/filter_playlists.log",
    benchmark:
        RESULTS / "benchmarks/filter_playlists.tsv"
    conda:
        "../envs/segue.yaml"
    resources:
        **requests("filter_playlists"),
    params:
        limits=DISCOVER["filter"],
        held_out=DISCOVER["held_out"],
        seed=DISCOVER["seed"],
    script:
        "../scripts/filter_playlists.py"


rule train_track_vectors:
    input:
        data=FILTERED,
    output:
        tracks=directory(RESULTS / "discovery/track_vectors"),
    log:
        RESULTS / "logs/train_track_vectors.log",
    benchmark:
        RESULTS / "benchmarks/train_track_vectors.tsv"
    conda:
        "../envs/segue.yaml"
    threads: 1 if DISCOVER["word2vec"]["skip_gram"] else THREADS
    resources:
        **requests("train_track_vectors"),
    params:
        settings=DISCOVER["word2vec"],
        seed=DISCOVER["seed"],
    script:
        "../scripts/train_track_vectors.py"


rule annotate_genres:
    input:
        corpus=CORPUS,
        data=FILTERED,
        tracks=rules.train_track_vectors.output.tracks,
        artist_genres=LAYOUT.table("artist_genres") if INPUTS.artist_genres else [],
        parents=ancient(str(GENRE_PARENTS)) if INPUTS.artist_genres else [],
    output:
        genres=directory(RESULTS / "discovery/genres"),
    log:
        RESULTS / "logs/annotate_genres.log",
    benchmark:
        RESULTS / "benchmarks/annotate_genres.tsv"
    conda:
        "../envs/segue.yaml"
    resources:
        **requests("annotate_genres"),
    params:
        settings={key: value for key, value in DISCOVER["genres"].items() if key != "parents"},
        seed=DISCOVER["seed"],
    script:
        "../scripts/annotate_genres.py"


rule fit_embedding:
    input:
        corpus=CORPUS,
        data=FILTERED,
        tracks=rules.train_track_vectors.output.tracks,
    output:
        embedding=directory(LAYOUT.embedding("{embedding}")),
        score=RESULTS / "discovery/validation/{embedding}.json",
    log:
        RESULTS / "logs/fit_embedding/{embedding}.log",
    benchmark:
        RESULTS / "benchmarks/fit_embedding/{embedding}.tsv"
    conda:
        "../envs/segue.yaml"
    threads: HALF_THREADS
    resources:
        **gpu_requests("fit_embedding", lambda w: EMBEDDINGS[w.embedding].settings.get("gpu", False)),
    params:
        code=lambda w: EMBEDDINGS[w.embedding].code,
        settings=lambda w: EMBEDDINGS[w.embedding].settings,
        seed=DISCOVER["seed"],
        unstamped_checkpoints=str(RESULTS / "discovery/checkpoints"),
    script:
        "../scripts/fit_embedding.py"


rule choose_embedding:
    input:
        corpus=CORPUS,
        scores=[RESULTS / f"discovery/validation/{name}.json" for name in EMBEDDINGS],
    output:
        choice=directory(LAYOUT.choice),
    log:
        RESULTS / "logs/choose_embedding.log",
    benchmark:
        RESULTS / "benchmarks/choose_embedding.tsv"
    localrule: True
    conda:
        "../envs/segue.yaml"
    resources:
        **requests("choose_embedding"),
    script:
        "../scripts/choose_embedding.py"


rule index_playlists:
    input:
        data=FILTERED,
        embedding=rules.fit_embedding.output.embedding,
    output:
        forest=directory(LAYOUT.index("{embedding}")),
    log:
        RESULTS / "logs/index_playlists/{embedding}.log",
    benchmark:
        RESULTS / "benchmarks/index_playlists/{embedding}.tsv"
    conda:
        "../envs/segue.yaml"
    threads: HALF_THREADS
    resources:
        **requests("index_playlists"),
    params:
        settings=DISCOVER["index"],
        seed=DISCOVER["seed"],
    script:
        "../scripts/index_playlists.py"


rule evaluate_embeddings:
    input:
        corpus=CORPUS,
        data=FILTERED,
        genres=rules.annotate_genres.output.genres,
        embeddings=[LAYOUT.embedding(name) for name in EMBEDDINGS],
    output:
        evaluation=directory(RESULTS / "discovery/evaluation"),
    log:
        RESULTS / "logs/evaluate_embeddings.log",
    benchmark:
        RESULTS / "benchmarks/evaluate_embeddings.tsv"
    conda:
        "../envs/segue.yaml"
    threads: HALF_THREADS
    resources:
        **requests("evaluate_embeddings"),
    params:
        settings=DISCOVER["evaluation"] | {"seed": DISCOVER["seed"]},
    script:
        "../scripts/evaluate_embeddings.py"


rule summarise_discovery:
    input:
        corpus=CORPUS,
        data=FILTERED,
        genres=rules.annotate_genres.output.genres,
        evaluation=rules.evaluate_embeddings.output.evaluation,
        choice=rules.choose_embedding.output.choice,
        indexes=INDEXES,
    output:
        summary=directory(RESULTS / "discovery/summary"),
    log:
        RESULTS / "logs/summarise_discovery.log",
    benchmark:
        RESULTS / "benchmarks/summarise_discovery.tsv"
    conda:
        "../envs/segue.yaml"
    threads: HALF_THREADS
    resources:
        **requests("summarise_discovery"),
    params:
        points=DISCOVER["map_points"],
        examples=DISCOVER["examples"],
        seed=DISCOVER["seed"],
    script:
        "../scripts/summarise_discovery.py"


DISCOVERY = [RESULTS / "discovery/summary", LAYOUT.choice, *INDEXES]
EVERYTHING += DISCOVERY


rule discover:
    input:
        DISCOVERY,

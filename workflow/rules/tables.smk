# From the user's tables to Parquet on the corpus's ids.

if INPUTS.kind == "table":

    rule ingest_table:
        input:
            table=given(INPUTS.playlists),
            tracks=given(INPUTS.tracks),
        output:
            corpus=directory(CORPUS),
        log:
            RESULTS / "logs/ingest_table.log",
        benchmark:
            RESULTS / "benchmarks/ingest_table.tsv"
        conda:
            "../envs/segue.yaml"
        threads: THREADS
        resources:
            **requests("ingest_table"),
        params:
            settings=READING,
            unstamped_refresh=bool(REFRESH.methods),
        script:
            "../scripts/ingest_table.py"


if INPUTS.audio_features and INPUTS.kind != "stored":

    rule ingest_audio_features:
        input:
            corpus=CORPUS,
            table=[] if "audio_features" in INPUTS.revisions else given(INPUTS.audio_features),
        output:
            table=LAYOUT.table("audio_features"),
        log:
            RESULTS / "logs/ingest_audio_features.log",
        benchmark:
            RESULTS / "benchmarks/ingest_audio_features.tsv"
        conda:
            "../envs/segue.yaml"
        resources:
            **requests("ingest_audio_features"),
        params:
            unstamped_source=lambda w: str(INPUTS.audio_features),
            revision=INPUTS.revisions.get("audio_features"),
        script:
            "../scripts/ingest_audio_features.py"


if INPUTS.artist_genres and INPUTS.kind != "stored":

    rule ingest_artist_genres:
        input:
            corpus=CORPUS,
            table=[] if "artist_genres" in INPUTS.revisions else given(INPUTS.artist_genres),
        output:
            table=LAYOUT.table("artist_genres"),
        log:
            RESULTS / "logs/ingest_artist_genres.log",
        benchmark:
            RESULTS / "benchmarks/ingest_artist_genres.tsv"
        conda:
            "../envs/segue.yaml"
        resources:
            **requests("ingest_artist_genres"),
        params:
            unstamped_source=lambda w: str(INPUTS.artist_genres),
            revision=INPUTS.revisions.get("artist_genres"),
        script:
            "../scripts/ingest_artist_genres.py"

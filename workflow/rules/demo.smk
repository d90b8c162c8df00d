# The generated demo data.

if INPUTS.kind == "demo":

    rule generate_demo:
        output:
            playlists=INPUTS.playlists,
            challenge=INPUTS.challenge,
            audio_features=INPUTS.audio_features,
            artist_genres=INPUTS.artist_genres,
        log:
            RESULTS / "logs/generate_demo.log",
        benchmark:
            RESULTS / "benchmarks/generate_demo.tsv"
        conda:
            "../envs/segue.yaml"
        threads: THREADS
        resources:
            **requests("generate_demo"),
        params:
            **CONFIG["demo"],
        script:
            "../scripts/generate_demo.py"

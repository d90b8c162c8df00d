# The generated demo data.

if INPUTS.kind == "demo":

    rule generate_demo:
        output:
            playlists=INPUTS.playlists,
            challenge=INPUTS.challenge,
            audio_features=INPUTS.audio_features,
            artist_genres=INPUTS.artist_genres,
        threads: THREADS
        params:
            **CONFIG["demo"],
        script:
            "../scripts/generate_demo.py"

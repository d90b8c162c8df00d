# From the user's files to Parquet.

from segue.sources.slices import SLICE_SIZE, batches
from segue.sources.tables.settings import ReadSettings

READING = ReadSettings.of(CONFIG).model_dump()
# Beside playlists that are no table, only a catalogue needs these.
CATALOGUE_READING = READING if INPUTS.tracks else {}

if INPUTS.kind == "demo":
    BATCHES = dict.fromkeys(range(-(-CONFIG["demo"]["playlists"] // (SLICE_SIZE * CONFIG["slices_per_batch"]))))
elif INPUTS.kind == "mpd":
    with plain_errors():
        BATCHES = batches(INPUTS.playlists, CONFIG["slices_per_batch"])

if INPUTS.kind in ("demo", "mpd"):

    rule ingest_slices:
        input:
            INPUTS.playlists if INPUTS.kind == "demo" else [],
        output:
            part=directory(RESULTS / r"parts/{batch,\d+}"),
        log:
            RESULTS / "logs/ingest_slices/{batch}.log",
        benchmark:
            RESULTS / "benchmarks/ingest_slices/{batch}.tsv"
        conda:
            "../envs/segue.yaml"
        resources:
            **requests("ingest_slices"),
        params:
            unstamped_source=lambda _: str(INPUTS.playlists),
            slices_per_batch=CONFIG["slices_per_batch"],
            slices=lambda w: BATCHES[int(w.batch)],
        script:
            "../scripts/ingest_slices.py"

    rule build_corpus:
        input:
            parts=[RESULTS / f"parts/{batch}" for batch in BATCHES],
            tracks=given(INPUTS.tracks),
        output:
            corpus=directory(CORPUS),
        log:
            RESULTS / "logs/build_corpus.log",
        benchmark:
            RESULTS / "benchmarks/build_corpus.tsv"
        conda:
            "../envs/segue.yaml"
        threads: THREADS
        resources:
            **requests("build_corpus"),
        params:
            settings=CATALOGUE_READING,
            unstamped_refresh=bool(REFRESH.methods),
        script:
            "../scripts/build_corpus.py"


if INPUTS.challenge and INPUTS.kind != "stored":

    rule ingest_challenge:
        input:
            corpus=CORPUS,
            challenge=given(INPUTS.challenge),
        output:
            queries=directory(LAYOUT.queries("challenge")),
        log:
            RESULTS / "logs/ingest_challenge.log",
        benchmark:
            RESULTS / "benchmarks/ingest_challenge.tsv"
        conda:
            "../envs/segue.yaml"
        resources:
            **requests("ingest_challenge"),
        script:
            "../scripts/ingest_challenge.py"

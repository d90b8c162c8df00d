# The report: one page, its tables and figures, and the captions for `snakemake --report`.

from segue.pipeline import PACKAGE
from segue.pipeline.reported import reported
from segue.sources.spotify.checkpoint import FILE as CRAWL_FILE

REPORT = RESULTS / "report"
TEMPLATES = sorted((PACKAGE / "app/report/templates").iterdir())
SOURCES = {
    "playlists": INPUTS.playlists / CRAWL_FILE if INPUTS.kind == "crawl" else INPUTS.playlists,
    **{
        key: path
        for key in ("challenge", "tracks", "audio_features", "artist_genres")
        if (path := getattr(INPUTS, key))
    },
    **{f"samples.{key}": path for key, path in OWN_TEST.items()},
    **{f"outside.{name}": absolute(OUTSIDE[name]["file"]) for name in OUTSIDE},
}
if INPUTS.kind == "stored":
    # The files that these were read from are gone, and a manifest identifies what was kept of them.
    SOURCES |= {key: path / "manifest.json" for key, path in SOURCES.items() if path.is_dir()}


if not SNAKEMAKE.imported:

    report: "../report/workflow.rst"


rule checksum_inputs:
    input:
        # The corpus is rebuilt when a file inside a folder of slices changes.
        corpus=CORPUS,
        files=[given(path) for path in SOURCES.values()],
    output:
        checksums=REPORT / "checksums.parquet",
    log:
        RESULTS / "logs/checksum_inputs.log",
    benchmark:
        RESULTS / "benchmarks/checksum_inputs.tsv"
    conda:
        "../envs/segue.yaml"
    threads: min(4, THREADS)
    resources:
        **requests("checksum_inputs"),
    params:
        names={key: path.name for key, path in SOURCES.items()},
    script:
        "../scripts/checksum_inputs.py"


rule write_report:
    input:
        # All else comes first, so that the table of time and memory covers every job.
        earlier=list(EVERYTHING),
        ranking=rankings(REPORTED, "main"),
        checksums=REPORT / "checksums.parquet",
        templates=[given(path) for path in TEMPLATES],
    output:
        page=report(RESULTS / "report.html", caption="../report/page.rst", category="Report"),
        tables=report(
            directory(REPORT / "tables"), patterns=["{name}.csv"], caption="../report/table.rst", category="Tables"
        ),
        figures=report(
            directory(REPORT / "figures"), patterns=["{name}.svg"], caption="../report/figure.rst", category="Figures"
        ),
    log:
        RESULTS / "logs/write_report.log",
    benchmark:
        RESULTS / "benchmarks/write_report.tsv"
    conda:
        "../envs/segue.yaml"
    resources:
        **requests("write_report"),
    params:
        config=reported(CONFIG),
        inputs_have=sorted(USABLE),
        source=INPUTS.kind,
        current=lambda w: {
            "rule": sorted(SNAKEMAKE.script_rules()),
            "method": list(METHODS),
            "queries": SAMPLES + ["challenge"] * bool(INPUTS.challenge),
            "corpus": CORPORA,
            "sample": SCORED,
            "shard": SHARDS,
            "batch": list(map(str, BATCHES)) if INPUTS.kind in ("demo", "mpd") else [],
            "outsider": list(OUTSIDE),
            "embedding": list(EMBEDDINGS),
        },
    script:
        "../scripts/write_report.py"


EVERYTHING.append(RESULTS / "report.html")

# The config, what the rules share, and then one file a stage. Snakemake puts this file's folder on
# Python's path, which is how the rules of a clone find its library.


include: "rules/config.smk"
include: "rules/paths.smk"
include: "rules/resources.smk"
include: "rules/demo.smk"
include: "rules/ingest.smk"
include: "rules/tables.smk"
include: "rules/crawl.smk"
include: "rules/methods.smk"
include: "rules/evaluate.smk"
include: "rules/ranker.smk"
include: "rules/rerank.smk"
include: "rules/discover.smk"
include: "rules/report.smk"
include: "rules/recommend.smk"


rule all:
    name:
        SNAKEMAKE.name_of_all
    default_target: not SNAKEMAKE.imported
    input:
        EVERYTHING,


SNAKEMAKE.supervise(Run(CONFIG, INPUTS, METHODS, missed(LACKING), REFRESH.notes, expected_seconds))

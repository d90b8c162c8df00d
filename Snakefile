# segue: continue playlists and find similar ones. See docs/architecture.md, and docs/importing.md.

from snakemake.utils import min_version

min_version("9.27")


# As a module, the rules keep their variables and wildcard constraints from a Snakefile that includes this one.
module segue_rules:
    snakefile:
        "workflow/stages.smk"
    config:
        config


use rule * from segue_rules

# segue: continue playlists and find similar ones. See docs/architecture.md.

import sys
from pathlib import Path

from snakemake.utils import min_version

min_version("9.27")

ROOT = Path(workflow.basedir)
sys.path.insert(0, str(ROOT / "workflow"))


include: "workflow/rules/common.smk"
include: "workflow/rules/resources.smk"
include: "workflow/rules/stamps.smk"
include: "workflow/rules/demo.smk"
include: "workflow/rules/ingest.smk"
include: "workflow/rules/tables.smk"
include: "workflow/rules/crawl.smk"
include: "workflow/rules/methods.smk"
include: "workflow/rules/evaluate.smk"
include: "workflow/rules/ranker.smk"
include: "workflow/rules/rerank.smk"
include: "workflow/rules/discover.smk"
include: "workflow/rules/report.smk"


rule all:
    default_target: True
    input:
        EVERYTHING,


equip_rules()

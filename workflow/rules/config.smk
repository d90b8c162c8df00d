# The checked config, and the inputs and methods that it names. A fault here stops the run before any job.

from pathlib import Path

from segue.errors import InputError
from segue.evaluation.settings import usable_inputs
from segue.methods import available, declared
from segue.pipeline import ROOT
from segue.pipeline.folder import check_owner, check_run
from segue.pipeline.importing import own_config, share_import_path
from segue.pipeline.inputs import absolute, find_inputs
from segue.pipeline.internals import Snakemake, named_targets, plain_errors
from segue.pipeline.overlap import check_overlap
from segue.pipeline.refresh import Refresh
from segue.pipeline.run import Run
from segue.pipeline.targets import check_targets, missed

with plain_errors():
    SNAKEMAKE = Snakemake(workflow)
    share_import_path()
    CONFIG = own_config(SNAKEMAKE.config, SNAKEMAKE.shares_config)
    INPUTS = find_inputs(CONFIG)
    RESULTS = INPUTS.results
    if not SNAKEMAKE.in_remote_job:
        check_overlap(CONFIG, INPUTS)
    check_owner(RESULTS, INPUTS.source, CONFIG["replace"] or CONFIG["refresh"])
    PROTOCOL = CONFIG["samples"]["protocol"]
    USABLE = usable_inputs(INPUTS.have, PROTOCOL)
    METHODS, LACKING = available(declared(CONFIG), USABLE)
    REFRESH = Refresh.of(RESULTS, METHODS) if CONFIG["refresh"] else Refresh()
    if REFRESH.methods:
        METHODS, LACKING = available(declared(CONFIG) | REFRESH.methods, USABLE)
    if not SNAKEMAKE.imported:
        check_targets(RESULTS, METHODS, LACKING, bool(INPUTS.challenge), PROTOCOL)
    if SNAKEMAKE.in_remote_job:
        check_run(RESULTS)

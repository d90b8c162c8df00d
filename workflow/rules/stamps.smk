# What every rule with a script gets, and so when its jobs run again. See docs/architecture.md.

import os

from snakemake.io import is_flagged

from segue.hashing import code_hash, digest, file_fingerprint, module_file
from segue.pipeline.records import is_finished

# Always newer than any output, so a job that takes it as an input runs.
CLOCK = Path(".snakemake/settings-or-code-changed")


def evaluated(value, wildcards):
    return value(wildcards) if callable(value) else value


def describe_input(value, wildcards):
    value = evaluated(value, wildcards)
    if isinstance(value, list):
        return [describe_input(file, wildcards) for file in value]
    if is_flagged(value, "ancient"):
        return file_fingerprint(Path(value)) if os.path.isfile(value) else None
    return os.path.relpath(value, RESULTS)


def equip(each):
    """Give a rule its log, benchmark, environment and stamp.

    The stamp covers the rule's params (but not those named `unstamped_...`), its inputs' names, the
    user's files, and the code of its script and of the class in its `code` param. A job records the
    stamp in the results folder when it succeeds, and runs again whenever the record differs.
    """
    params, inputs = dict(each.params.items()), list(each.input)
    job_name = os.path.join(*[each.name, *(f"{{{name}}}" for name in sorted(each.wildcard_names))])

    def record(wildcards):
        return str(RESULTS / "jobs" / f"{job_name.format_map(dict(wildcards.items()))}.json")

    def stamp(wildcards):
        values = {key: evaluated(value, wildcards) for key, value in params.items() if not key.startswith("unstamped_")}
        code = [ROOT / "workflow/scripts" / Path(each.script).name]
        code += [module_file(values["code"].partition(":")[0])] if "code" in values else []
        return digest([values, describe_input(inputs, wildcards), code_hash(code)])

    def clock(wildcards):
        return ancient(str(CLOCK)) if is_finished(RESULTS, Path(record(wildcards)), stamp(wildcards)) else str(CLOCK)

    each.set_input(clock=clock)
    each.set_params(stamp=stamp, record=record, results=lambda _: str(RESULTS))
    each.log_modifier = each.benchmark_modifier = each.input_modifier = each.output_modifier
    each.set_log(str(RESULTS / "logs" / f"{job_name}.log"))
    each.benchmark = str(RESULTS / "benchmarks" / f"{job_name}.tsv")
    each.conda_env = str(ROOT / "environment.yml")
    declare_resources(each)


def equip_rules():
    if workflow.is_main_process:
        CLOCK.mkdir(parents=True, exist_ok=True)
        os.utime(CLOCK)
    for each in workflow.rules:
        if each.script:
            equip(each)

# The checked config, the folders, and what every rule gets.

import contextlib
import json
import os
import shlex

from snakemake.io import is_flagged

import segue
from segue.errors import InputError
from segue.hashing import code_hash, digest, file_fingerprint, module_file
from segue.methods import available, declared
from segue.pipeline.config import load_config
from segue.pipeline.folder import check_owner, check_run, claim
from segue.pipeline.inputs import absolute, find_inputs
from segue.pipeline.records import is_finished
from segue.pipeline.targets import named_targets


@contextlib.contextmanager
def plain_errors():
    """Stop with the message alone, on the terminal and in Snakemake's log."""
    try:
        yield
    except InputError as error:
        logger.error(f"segue: {error}")
        sys.exit(1)


def submissions(methods):
    if not INPUTS.challenge:
        with plain_errors():
            raise InputError("a submission needs a challenge set: add challenge=FILE to --config")
    return [RESULTS / f"submissions/{method}.csv.gz" for method in methods]


def check_targets():
    """Snakemake takes an existing file that no rule matches as up to date."""
    for target in map(Path, named_targets()):
        if target.resolve().is_relative_to(RESULTS.resolve()):
            proper = RESULTS / target.resolve().relative_to(RESULTS.resolve())
            if target != proper and len(target.parts) > 1:
                raise InputError(f"spell the target {target} as {proper}, to match results={RESULTS}")
            method = target.name.removesuffix(".csv.gz")
            if target.parent.name == "submissions" and method not in METHODS:
                why = f"it needs {LACKING[method]}" if method in LACKING else f"the methods are {', '.join(METHODS)}"
                raise InputError(f"there is no submission for {method}: {why}")
            if target.parent.name == "submissions":
                submissions([method])
        elif target.parent.name == "submissions":
            raise InputError(f"the target {target} is not under results={RESULTS}")


with plain_errors():
    CONFIG = load_config(ROOT, config)
    INPUTS = find_inputs(CONFIG)
    RESULTS = INPUTS.results
    check_owner(RESULTS, INPUTS.source, CONFIG["replace"])
    METHODS, LACKING = available(declared(CONFIG), INPUTS.have)
    check_targets()
    if workflow.remote_exec:
        check_run(RESULTS)

CORPUS = RESULTS / "corpora/full"
CORPUS_OF = {"challenge": "full", "large1": "local", "large2": "local", "small": "small"}
THREADS = CONFIG["threads"]
# What `all` builds. Each stage adds its own.
EVERYTHING = []
# Always newer than any output, so a job that takes it as an input runs.
CLOCK = Path(".snakemake/settings-or-code-changed")

# Snakemake limits OpenMP and BLAS to a job's threads; polars and numba must be told before they load.
shell.prefix(
    "set -euo pipefail; export POLARS_MAX_THREADS=$OMP_NUM_THREADS NUMBA_NUM_THREADS=$OMP_NUM_THREADS "
    + f"PYTHONPATH={shlex.quote(str(Path(segue.__file__).parent.parent))}; "
)


wildcard_constraints:
    corpus="full|local|small",
    queries="|".join(CORPUS_OF),
    sample="large1|large2|small",
    method="|".join(METHODS),
    shard=r"\d+-of-\d+",


onstart:
    with plain_errors():
        globals()["LOCK"] = claim(RESULTS, INPUTS.source)
    for lacked in sorted(set(LACKING.values())):
        names = ", ".join(name for name in LACKING if LACKING[name] == lacked)
        logger.warning(f"segue: left out for want of {lacked}: {names}")


def given(path):
    """An input that may be the user's file. Those are watched by content, not by time."""
    if path is None:
        return []
    return path if INPUTS.kind == "demo" and Path(path).is_relative_to(RESULTS) else ancient(str(path))


def of_kind(*kinds):
    """A wildcard constraint for the methods of these kinds."""
    return "|".join(name for name, method in METHODS.items() if method.kind in kinds) or "(?!)"


def rankings(queries, method):
    return [RESULTS / f"rankings/{queries}/{method}/{i + 1}-of-{CONFIG['shards']}" for i in range(CONFIG["shards"])]


def all_rankings(queries, methods):
    return [shard for method in methods for shard in rankings(queries, method)]


def stored_method(corpus, method):
    fitted = METHODS[method].kind in ("model", "searched", "ranker")
    return RESULTS / (f"models/{corpus}/{method}" if fitted else f"hybrids/{method}")


def trainable(corpus):
    verdict = checkpoints.plan_training.get(corpus=corpus).output.verdict
    return json.loads(Path(verdict).read_bytes())["trained"]


def feature_groups():
    from segue.hybrids.ranker.ablation import GROUPS

    return GROUPS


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

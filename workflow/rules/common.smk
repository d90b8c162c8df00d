# The checked config, the folders, and the paths that several stages share.

import contextlib
import json
import shlex

import segue
from segue.errors import InputError
from segue.methods import available, declared
from segue.pipeline.config import load_config
from segue.pipeline.folder import check_owner, check_run, claim, drop_former_models
from segue.pipeline.inputs import absolute, find_inputs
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
SAMPLES = [name for name in CORPUS_OF if name != "challenge"]
THREADS = CONFIG["threads"]
# What `all` builds. Each stage adds its own.
EVERYTHING = []

# Snakemake limits OpenMP and BLAS to a job's threads; polars and numba must be told before they load.
shell.prefix(
    "set -euo pipefail; export POLARS_MAX_THREADS=$OMP_NUM_THREADS NUMBA_NUM_THREADS=$OMP_NUM_THREADS "
    + f"PYTHONPATH={shlex.quote(str(Path(segue.__file__).parent.parent))}; "
)


wildcard_constraints:
    corpus="full|local|small",
    queries="|".join(CORPUS_OF),
    sample="|".join(SAMPLES),
    method="|".join(METHODS),
    shard=r"\d+-of-\d+",


onstart:
    with plain_errors():
        globals()["LOCK"] = claim(RESULTS, INPUTS.source)
    drop_former_models(RESULTS, [name for name in METHODS if not METHODS[name].fitted])
    for lacked in sorted(set(LACKING.values())):
        names = ", ".join(name for name in LACKING if LACKING[name] == lacked)
        logger.warning(f"segue: left out for want of {lacked}: {names}")


def given(path):
    """An input that may be the user's file. The stamp watches those, so Snakemake need not."""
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
    return RESULTS / (f"models/{corpus}/{method}" if METHODS[method].fitted else f"hybrids/{method}")


def trainable(corpus):
    verdict = checkpoints.plan_training.get(corpus=corpus).output.verdict
    return json.loads(Path(verdict).read_bytes())["trained"]


def feature_groups():
    from segue.hybrids.ranker.ablation import GROUPS

    return GROUPS

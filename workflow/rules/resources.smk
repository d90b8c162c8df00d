# The threads, memory, time and partition that a rule's jobs ask for.

from segue.pipeline.costs import Costs, job_entries, job_kind, shard_count
from segue.pipeline.internals import evaluated
from segue.pipeline.machine import usable_memory_mb
from segue.pipeline.size import estimated_entries

COSTS = Costs.read(ROOT / "profiles/costs.csv")
with plain_errors():
    ENTRIES = estimated_entries(INPUTS, CONFIG)
REPEATS = {}
CLUSTER = CONFIG["cluster"]
# Training on a GPU has no budget of playlists and no measurement. A retry resumes from its checkpoint.
GPU_MINUTES = 12 * 60

THREADS = CONFIG["threads"]
# On a few cores, jobs that run side by side waste less than threads that wait for each other.
HALF_THREADS = max(1, min(THREADS, SNAKEMAKE.local_cores or THREADS) // 2)

if SNAKEMAKE.local_cores and not SNAKEMAKE.imported:
    # Snakemake cuts a larger request down to this, so such a job still runs, alone.
    SNAKEMAKE.limit_unless_given("mem_mb", usable_memory_mb())


def cost_of(name, wildcards):
    wildcards = dict(wildcards.items())
    batches = len(BATCHES) if "batch" in wildcards else 1
    return COSTS.at(job_kind(name, wildcards), job_entries(ENTRIES, wildcards, batches))


def expected_seconds(name, wildcards):
    """The CPU time that the estimate of the time left counts for a job."""
    seconds = cost_of(name, wildcards).cpu_seconds * REPEATS.get(name, 1) / shard_count(wildcards)
    # The table is for the default settings. The demo's small ones shorten a long job much more than a short one.
    return seconds**0.5 if INPUTS.kind == "demo" else seconds


def requests(name, repeats=1):
    """The resources of the rule `name`, from the table of costs. Its job does the work `repeats` times."""
    REPEATS[name] = repeats
    place = {"slurm_account": CLUSTER["account"], "slurm_partition": CLUSTER["partition"]}
    return {
        "mem_mb": lambda w, threads, attempt: cost_of(name, w).memory_mb(threads, attempt),
        "runtime": lambda w, attempt: cost_of(name, w).minutes(repeats / shard_count(dict(w.items())), attempt),
        **{resource: value for resource, value in place.items() if value},
    }


def gpu_requests(name, on_gpu):
    """`requests`, and a GPU for each job whose wildcards satisfy `on_gpu`."""
    usual = requests(name)

    def on_gpu_only(resource, value):
        otherwise = usual.get(resource) or SNAKEMAKE.default_resource(resource)
        return lambda w, **offered: value if on_gpu(w) else evaluated(otherwise, w, **offered)

    special = {"runtime": GPU_MINUTES, "slurm_partition": CLUSTER["gpu_partition"], "gpu_model": CLUSTER["gpu_model"]}
    chosen = {resource: on_gpu_only(resource, value) for resource, value in special.items() if value}
    return usual | chosen | {"gpu": lambda w: int(on_gpu(w))}

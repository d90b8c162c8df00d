# The memory and time that each rule asks for, which rules stay on the submit host, and why a job failed.

from snakemake.resources import Resources

from segue.pipeline.costs import Costs, job_entries, job_kind, shard_count
from segue.pipeline.machine import usable_memory_mb
from segue.pipeline.postmortem import cause_of_failure
from segue.pipeline.size import estimated_entries

COSTS = Costs.read(ROOT / "profiles/costs.csv")
with plain_errors():
    ENTRIES = estimated_entries(INPUTS, CONFIG)

# These take seconds at any size, which is less than a wait in the queue.
LIGHT_RULES = {"choose_embedding", "combine_rankings", "declare_hybrid", "write_submission"}
# Training on a GPU has no budget of playlists and no measurement. A retry resumes from its checkpoint.
GPU_MINUTES = 12 * 60

# Snakemake knows its executor only later, but a limit on nodes is what every remote one needs.
ON_ONE_MACHINE = workflow.is_main_process and workflow.nodes is None
MOST_THREADS = min(THREADS, workflow.resource_settings.cores or THREADS) if ON_ONE_MACHINE else THREADS
# On a few cores, jobs that run side by side waste less than threads that wait for each other.
HALF_THREADS = max(1, MOST_THREADS // 2)

if ON_ONE_MACHINE and "mem_mb" not in workflow.global_resources:
    # Snakemake cuts a larger request down to this, so such a job still runs, alone.
    workflow.register_resource("mem_mb", usable_memory_mb())


onerror:
    for failed in sorted(workflow.scheduler.failed, key=lambda job: job.jobid):
        if failed.log and (cause := cause_of_failure(failed.name, Path(failed.log[0]), failed.is_local)):
            logger.error(f"segue: {cause}")


def declare_resources(each):
    if each.name in CRAWLS:
        # A crawl waits on the network, and has its own rules for trying again.
        each.restart_times = 0
        return
    cluster = CONFIG["cluster"]
    gpus = each.resources.get("gpu")

    def cost(wildcards):
        wildcards = dict(wildcards.items())
        batches = len(BATCHES) if "batch" in wildcards else 1
        return COSTS.at(job_kind(each.name, wildcards), job_entries(ENTRIES, wildcards, batches))

    def on_gpu(wildcards):
        return bool(gpus.evaluate(wildcards).value)

    def runtime(wildcards, attempt):
        times = (
            CONFIG["search"]["trials"] if each.name == "search_settings" else 1 / shard_count(dict(wildcards.items()))
        )
        return GPU_MINUTES if on_gpu(wildcards) else cost(wildcards).minutes(times, attempt)

    asked = {
        "mem_mb": lambda wildcards, threads, attempt: cost(wildcards).memory_mb(threads, attempt),
        "runtime": runtime,
    }
    if cluster["account"]:
        asked["slurm_account"] = cluster["account"]
    if cluster["partition"] or cluster["gpu_partition"]:
        asked["slurm_partition"] = lambda w: (on_gpu(w) and cluster["gpu_partition"]) or cluster["partition"]
    if cluster["gpu_model"]:
        asked["gpu_model"] = lambda w: cluster["gpu_model"] if on_gpu(w) else None
    each.resources.update(asked)
    # --set-resources has the last word.
    each.resources.update(Resources.from_mapping(workflow.resource_settings.overwrite_resources.get(each.name, {})))
    if each.name in LIGHT_RULES:
        workflow.localrules(each.name)

"""Update the table of costs from finished runs, and print each run's longest chain of jobs.

python -m benchmarks.costs RESULTS [RESULTS ...]

Use runs with the default settings. A row only ever grows: delete it first to lower it.
"""

import argparse
import csv
import math
from collections import defaultdict
from functools import cache
from pathlib import Path

from pyarrow.parquet import read_metadata

from benchmarks.generate import MPD
from segue.methods import REGISTRY
from segue.pipeline.costs import Cost, Costs, job_entries, job_kind, read_rows, shard_count
from segue.pipeline.records import read_records

TABLE = Path(__file__).parent.parent / "workflow/profiles/costs.csv"
# At least what loading a million playlists takes; at most what lets two requests share 16 GB.
EXTRAPOLATED_MB = 4_000, 6_000
ENDS = ["write_submission/switch", "write_submission/main"]


def measured(results):
    """Each job's name, kind and cost. A shard counts as the whole that it is a share of."""
    jobs = read_records(results / "jobs")
    entries = read_metadata(results / "corpora/full/entries.parquet").num_rows
    batches = sum("batch" in job["wildcards"] for job in jobs.values())
    for name, job in jobs.items():
        wildcards = job["wildcards"]
        # A variant's cost follows the user's settings, and a crawl's the network.
        if wildcards.get("method") in (None, *REGISTRY) and not job["rule"].startswith("crawl_"):
            seconds = job["cpu_seconds"] * shard_count(wildcards)
            cost = Cost(job_entries(entries, wildcards, batches), seconds, job["peak_mb"])
            yield name, job_kind(job["rule"], wildcards), cost


def by_size(costs):
    """The dearest of each kind of job at each power of ten."""
    groups = defaultdict(list)
    for kind, cost in costs:
        groups[kind, round(math.log10(cost.entries))].append(cost)
    return {key: Cost(*map(max, zip(*group, strict=True))) for key, group in groups.items()}


def table_rows(sizes):
    """Costs that never fall with size, and one more at the MPD's size where that is not measured."""
    kinds = defaultdict(list)
    for (kind, _), cost in sorted(sizes.items()):
        kinds[kind].append(Cost(*map(max, cost, kinds[kind][-1], strict=True)) if kinds[kind] else cost)
    for kind, costs in kinds.items():
        yield from ((kind, *cost, "measured") for cost in costs)
        entries, seconds, peak = costs[-1]
        growth = MPD["entries"] / entries
        if growth > 2 and kind != "ingest_slices":
            # Time follows the entries; memory follows the tracks, which grow as their square root.
            least, most = EXTRAPOLATED_MB
            peak = max(peak, least, min(peak * math.sqrt(growth), most))
            yield kind, MPD["entries"], seconds * growth, peak, "extrapolated"


def longest_chains(jobs):
    """For each job, the dearest chain of jobs that ends in it; and all the jobs that it needs."""
    makers = {output: name for name, job in jobs.items() for output in job.get("outputs", ())}

    @cache
    def chain(name):
        earlier = [chain(makers[path]) for path in jobs[name].get("inputs", ()) if path in makers]
        longest = max((each for each, _ in earlier), key=lambda each: cpu_seconds(jobs, each), default=())
        return (*longest, name), {name}.union(*(needed for _, needed in earlier))

    return {name: chain(name) for name in jobs}


def cpu_seconds(jobs, names):
    return sum(jobs[name]["cpu_seconds"] for name in names)


def print_chains(jobs):
    chains = longest_chains(jobs)
    last = max(jobs, key=lambda name: cpu_seconds(jobs, chains[name][0]))
    for end in dict.fromkeys(name for name in [*ENDS, last] if name in jobs):
        length, work = (cpu_seconds(jobs, names) for names in chains[end])
        print(f"  to {end}: {work:,.0f} CPU s in all, {length:,.0f} on the longest chain ({work / length:.1f} times)")
        for name in chains[end][0]:
            print(f"    {jobs[name]['cpu_seconds']:>9,.1f} CPU s on {jobs[name]['threads']} threads  {name}")


def print_fit(costs, jobs):
    """Whether the table as it stood would have asked enough for these jobs at the first attempt."""
    short = 0
    for name, kind, cost in jobs:
        expected = costs.at(kind, cost.entries)
        if cost.peak_mb > expected.memory_mb() or cost.cpu_seconds > 60 * expected.minutes():
            short += 1
            asked = f"{expected.memory_mb()} MB and {expected.minutes()} min"
            print(f"  {name} took {cost.peak_mb} MB and {cost.cpu_seconds / 60:.1f} CPU min, and asks for {asked}")
    print(f"  {len(jobs) - short} of {len(jobs)} jobs fit the table as it stood")


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("results", type=Path, nargs="+")
    parser.add_argument("--dry-run", action="store_true", help="print, but leave the table as it is")
    arguments = parser.parse_args()
    if bare := [folder for folder in arguments.results if not (folder / "corpora/full").is_dir()]:
        parser.error(f"{bare[0]} holds no finished corpus")

    found = []
    for results in arguments.results:
        print(results)
        jobs = list(measured(results))
        if read_rows(TABLE):
            print_fit(Costs.read(TABLE), jobs)
        print_chains(read_records(results / "jobs"))
        found += [(kind, cost) for _, kind, cost in jobs]
    kept = [(kind, cost) for kind, cost, basis in read_rows(TABLE) if basis == "measured"]
    rows = [(kind, *map(math.ceil, cost), basis) for kind, *cost, basis in table_rows(by_size(kept + found))]
    if not arguments.dry_run:
        with TABLE.open("w", newline="") as file:
            csv.writer(file, lineterminator="\n").writerows([("job", *Cost._fields, "basis"), *rows])
    guessed = sorted({kind.partition("/")[0] for kind, *_, basis in rows if basis != "measured"})
    print("rules with a job extrapolated to the MPD's size:", ", ".join(guessed) or "none")


if __name__ == "__main__":
    main()

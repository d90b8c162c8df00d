"""A large crawl under faults and kills, against an undisturbed one, then under Snakemake's mishaps.

It leaves both in the folder given.
"""

import argparse
import json
import random
import shutil
from collections import Counter
from pathlib import Path

from segue.data.corpus import TABLES
from segue.data.parts import assemble
from segue.sources.spotify.checkpoint import sizes
from segue.sources.spotify.tables import read_parts
from tests.standin import crawler
from tests.standin.api import ENVIRONMENT, error
from tests.standin.catalogue import Catalogue
from tests.standin.server import StandIn
from tests.support import ROOT, snakemake


def mishaps(server: StandIn, work: Path, crawl: Path) -> dict[str, bool]:
    """Whether, after each, the crawl is whole and running its target fetches nothing."""
    (work / "config.json").write_text(json.dumps({"crawl_dir": str(crawl), "crawl": server.config(work)}))
    edited = work / "edited"
    for name in ("workflow", "config"):
        shutil.copytree(ROOT / name, edited / name)
    for name in ("Snakefile", "environment.yml", "resources/genre_parents.csv"):
        (edited / name).parent.mkdir(exist_ok=True)
        shutil.copy(ROOT / name, edited / name)
    with (edited / "workflow/segue/sources/spotify/checkpoint.py").open("a") as module:
        module.write("EDITED = True\n")

    def run(*arguments: str, **options: object) -> None:
        config = ["--configfile", "config.json", "--config", f"playlists={crawl}", "results=results"]
        snakemake(work, "crawl_playlists", *arguments, *config, **{"env": ENVIRONMENT} | options)

    corpus = "results/corpora/full"
    events = {
        "forceall": lambda: run(corpus, "--forceall"),
        "delete_all_output": lambda: run(corpus, "--delete-all-output"),
        "failed_job": lambda: run(env={"SPOTIPY_CLIENT_SECRET": ""}, fails=True),
        "code_change": lambda: run(corpus, root=edited),
        "results_deleted": lambda: shutil.rmtree(work / "results"),
    }
    before, asked, harmless = crawler.fetched(crawl), len(server.asked), {}
    for name, event in events.items():
        event()
        run()
        harmless[name] = crawler.fetched(crawl) == before and len(server.asked) == asked
    return harmless


def compare(work: Path, playlists: int, kills: int, fault_share: float) -> dict:
    # One in fifteen of the stand-in's playlists is deleted or holds no track.
    catalogue = Catalogue(term_count=playlists // 92, per_term=100, tracks_per_genre=1200)
    calm, rough = work / "undisturbed", work / "disturbed"
    with StandIn(catalogue) as server:
        config = server.config(work)
        crawler.run(calm, config)
        needed = len(server.asked)
        server.asked.clear()

        server.misbehave(fault_share)
        rng, other_fault = random.Random(0), server.fault
        server.fault = lambda url: error(429, "Too many requests", 1) if rng.random() < 0.0005 else other_fault(url)
        for _ in range(kills):
            crawler.kill_after(server, rng.randrange(needed // kills // 2, needed // kills), rough, config)
        crawler.run(rough, config)
        statuses = Counter(asked.status for asked in server.asked)
        harmless = mishaps(server, work, rough)

    corpora = [assemble(list(read_parts(folder))) for folder in (calm, rough)]
    tables = [[getattr(corpus, table).collect() for corpus in corpora] for table in TABLES]
    return {
        **sizes(rough),
        "same_crawl_tables": crawler.fetched(calm) == crawler.fetched(rough),
        "same_corpus_tables": all(first.equals(second) for first, second in tables),
        "requests_undisturbed": needed,
        "faults": statuses[None],
        "expired_tokens": statuses[401],
        "kills": kills,
        "answered_again": len(server.answered()) - needed,
        "most_in_flight_at_the_kills": kills * config["concurrency"],
        "harmless": harmless,
    }


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path, help="a new folder")
    parser.add_argument("--playlists", type=int, default=10_000)
    parser.add_argument("--kills", type=int, default=6)
    parser.add_argument("--fault-share", type=float, default=0.05)
    options = parser.parse_args()
    options.folder.mkdir(parents=True)
    print(
        json.dumps(compare(options.folder.resolve(), options.playlists, options.kills, options.fault_share), indent=1)
    )

"""A large crawl under faults and kills, against an undisturbed one. It leaves both in the folder given."""

import argparse
import json
import random
from collections import Counter
from pathlib import Path

from segue.data.corpus import TABLES
from segue.data.parts import assemble
from segue.sources.spotify.checkpoint import sizes
from segue.sources.spotify.tables import read_parts
from tests.standin import crawler
from tests.standin.api import error
from tests.standin.catalogue import Catalogue
from tests.standin.server import StandIn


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

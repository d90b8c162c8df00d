"""A playlist crawl in a process of its own, which can be killed or measured."""

import json
import os
import subprocess
import sys
import time
from pathlib import Path

from segue.sources.spotify.checkpoint import reading
from segue.sources.spotify.crawls import crawl_playlists
from segue.sources.spotify.settings import Settings
from tests.standin.api import ENVIRONMENT

ROOT = Path(__file__).parents[2]
FETCHED = {
    "tasks": "kind, key, state, start",
    **dict.fromkeys(["playlists", "pages", "tracks", "genres", "features", "skips"], "*"),
}


def start(folder, config):
    environment = os.environ | ENVIRONMENT | {"PYTHONPATH": str(ROOT / "workflow")}
    command = [sys.executable, "-m", "tests.standin.crawler", folder, json.dumps(config)]
    return subprocess.Popen(command, cwd=ROOT, env=environment, stdout=subprocess.PIPE, stderr=subprocess.PIPE)


def run(folder, config):
    """Crawl to the end. Returns the seconds and the peak memory."""
    with start(folder, config) as process:
        output, errors = process.communicate()
    assert process.returncode == 0, errors.decode()
    return json.loads(output)


def kill_after(server, requests, folder, config):
    """Crawl, and SIGKILL once the server has had so many more requests."""
    target = len(server.asked) + requests
    with start(folder, config) as process:
        while len(server.asked) < target:
            assert process.poll() is None, process.stderr.read().decode()
            time.sleep(0.005)
        process.kill()


def fetched(folder):
    """All that a crawl holds, but for the order of its queue."""
    with reading(folder) as crawl:
        return {
            table: crawl.db.execute(f"SELECT {columns} FROM {table} ORDER BY 1, 2").fetchall()
            for table, columns in FETCHED.items()
        }


if __name__ == "__main__":
    config, started = json.loads(sys.argv[2]), time.perf_counter()
    crawl_playlists(Path(sys.argv[1]), Settings.of(config), Path(config["terms"]).read_text().splitlines())
    seconds = time.perf_counter() - started
    # ru_maxrss starts from the parent's size; Linux also keeps a peak that does not.
    status = Path("/proc/self/status")
    peak = status.read_text().split("VmHWM:")[1].split()[0] if status.exists() else 0
    print(json.dumps({"seconds": seconds, "peak_mb": int(peak) / 1024}))

"""Log a user in to Spotify, with a browser on any machine."""

import sys

from segue.pipeline.job import job, log
from segue.sources.spotify.account import Account
from segue.sources.spotify.settings import Settings


def visit(address: str) -> str:
    print(f"Open this address in any browser, and agree:\n\n{address}\n", flush=True)
    print("The page that follows will not load. Paste its whole address here:", flush=True)
    return sys.stdin.readline()


with job() as run:
    account = Account(Settings.of(run.params.settings))
    account.log_in(visit)
    log.warning("logged in; to log out, delete %s", account.login_file)
    run.output.summary.write_text("{}")

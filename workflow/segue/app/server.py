"""`segue serve`: load everything, then listen."""

import logging
import resource
import socket
from argparse import Namespace
from contextlib import suppress

from waitress import create_server

from segue.app.advisor import SYNTHETIC, Advisor
from segue.app.api import create_app
from segue.app.formats import tell
from segue.app.live import Live
from segue.app.results import find_results
from segue.errors import InputError
from segue.sources.exports import LARGEST_EXPORT

THREADS = 4
MOST_CONNECTIONS = 4096
# A connection may spool its request and its answer to files, and the models need some too.
FILES_PER_CONNECTION = 4
IDLE_SECONDS = 30


def main(options: Namespace) -> None:
    live = Live(Advisor(find_results(options.results), options.method, options.embedding, options.trust))
    host = f"[{options.host}]" if ":" in options.host else options.host
    with _bound(options.host, options.port) as listener:
        live.start()
        server = create_server(
            create_app(live, [host, *options.allow_host]),
            sockets=[listener],
            threads=THREADS,
            # Waitress refuses a huge request unread; one that is only too large gets the API's own message.
            max_request_body_size=2 * LARGEST_EXPORT,
            # One loop does all reading and writing, so a stalled client holds a connection but no thread.
            connection_limit=_connection_limit(),
            outbuf_high_watermark=8 * LARGEST_EXPORT,
            channel_timeout=IDLE_SECONDS,
            cleanup_interval=IDLE_SECONDS // 6,
            asyncore_use_poll=True,
        )
        logging.getLogger("waitress.queue").setLevel(logging.ERROR)
        # Or each request could add a line about the ids in its rules.
        logging.getLogger("segue").setLevel(logging.ERROR)
        if live.advisor.catalogue.corpus.origin.synthetic:
            tell(SYNTHETIC)
        address = f"http://{host}:{listener.getsockname()[1]}/"
        print(f"Serving {live.advisor.results} at {address} (Ctrl+C stops)", flush=True)
        server.run()


def _connection_limit() -> int:
    """As many as the process may open files for, once it has asked for more."""
    wanted, (soft, hard) = MOST_CONNECTIONS * FILES_PER_CONNECTION, resource.getrlimit(resource.RLIMIT_NOFILE)
    if soft != resource.RLIM_INFINITY and soft < wanted:
        with suppress(ValueError, OSError):
            raised = wanted if hard == resource.RLIM_INFINITY else min(wanted, hard)
            resource.setrlimit(resource.RLIMIT_NOFILE, (raised, hard))
            soft = raised
        return soft // FILES_PER_CONNECTION
    return MOST_CONNECTIONS


def _bound(host: str, port: int) -> socket.socket:
    """Before the models load, so that a taken port is known at once."""
    try:
        return socket.create_server((host, port), family=socket.AF_INET6 if ":" in host else socket.AF_INET)
    except OSError as error:
        raise InputError(f"cannot listen on {host}, port {port}: {error.strerror}; change --host or --port") from None

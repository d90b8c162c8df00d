"""`segue serve`: load everything, then listen."""

import logging
import socket
from argparse import Namespace

import numpy as np
from waitress import create_server

from segue.app.advisor import SYNTHETIC, Advisor
from segue.app.api import create_app
from segue.app.formats import tell
from segue.app.question import Question
from segue.app.results import find_results
from segue.errors import InputError
from segue.sources.exports import LARGEST_EXPORT, Export, Wanted

THREADS = 4


def main(options: Namespace) -> None:
    advisor = Advisor(find_results(options.results), options.method, options.embedding, options.trust)
    host = f"[{options.host}]" if ":" in options.host else options.host
    with _bound(options.host, options.port) as listener:
        _warm_up(advisor)
        app = create_app(advisor, [host, *options.allow_host])
        # Waitress refuses a huge request unread; one that is only too large gets the API's own message.
        server = create_server(app, sockets=[listener], threads=THREADS, max_request_body_size=2 * LARGEST_EXPORT)
        logging.getLogger("waitress.queue").setLevel(logging.ERROR)
        if advisor.catalogue.corpus.origin.synthetic:
            tell(SYNTHETIC)
        print(f"Serving {advisor.results} at http://{host}:{listener.getsockname()[1]}/ (Ctrl+C stops)", flush=True)
        server.run()


def _bound(host: str, port: int) -> socket.socket:
    """Before the models load, so that a taken port is known at once."""
    try:
        return socket.create_server((host, port), family=socket.AF_INET6 if ":" in host else socket.AF_INET)
    except OSError as error:
        raise InputError(f"cannot listen on {host}, port {port}: {error.strerror}; change --host or --port") from None


def _warm_up(advisor: Advisor) -> None:
    """Answer once in every way, so that no visitor waits for a model to load or compile."""
    catalogue = advisor.catalogue
    uri, name, artist, _ = catalogue.tracks(np.argmax(catalogue.corpus.track_counts, keepdims=True)).row(0)
    question = Question(Export(None, [Wanted(1, "", uri), Wanted(2, "", None, artist, name)], []), 1, "warm up")
    advisor.continuation(question)
    catalogue.track_search.find("warm", 1)
    catalogue.playlist_search.find("warm", 1)
    try:
        advisor.similar(question)
    except InputError as error:
        if advisor.embedding:
            raise
        tell(f"serving without similar playlists: {error}")

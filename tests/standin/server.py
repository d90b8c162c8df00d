"""The stand-in's HTTP side, on loopback: latency, faults, and a record of what was asked."""

import random
import threading
import time
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from typing import NamedTuple
from urllib.parse import parse_qsl, urlsplit

import msgspec
import yaml

from segue.pipeline.config import merged
from segue.sources.spotify.settings import Settings
from tests.standin.api import Answer, Api, error
from tests.standin.catalogue import Catalogue
from tests.support import ROOT

DROP, CUT, EXPIRE = "drop the connection", "cut the reply short", "expire all tokens"
FAULTS = [
    error(429, "Too many requests"),
    error(429, "Too many requests", retry_after=0),
    error(500, "Server error"),
    Answer(502, b"<html>Bad gateway</html>"),
    Answer(503, {"error": "unavailable"}),
    Answer(504),
    Answer(200, b"<html>not JSON</html>"),
    DROP,
    CUT,
    EXPIRE,
]


class Asked(NamedTuple):
    url: str
    time: float
    # None where a fault took the answer's place.
    status: int | None


class StandIn(ThreadingHTTPServer):
    """Serves while it is entered. `fault` maps a request's URL to a fault, an `Answer` or None."""

    request_queue_size = 128

    def __init__(self, catalogue=None, profile="personal", latency=0.0):
        super().__init__(("127.0.0.1", 0), Handler)
        self.url = f"http://127.0.0.1:{self.server_port}"
        self.catalogue = catalogue or Catalogue()
        self.api = Api(self.catalogue, profile, self.url)
        self.latency = latency
        self.fault = lambda url: None
        self.asked = []
        self.lock = threading.Lock()
        self.open_requests = self.most_open_requests = 0

    def __enter__(self):
        threading.Thread(target=self.serve_forever, args=[0.01], daemon=True).start()
        return self

    def __exit__(self, *_):
        self.shutdown()
        self.server_close()

    def handle_error(self, request, client_address):
        """A crawler that is killed hangs up in mid-reply."""

    def misbehave(self, share, seed=0):
        rng = random.Random(seed)
        self.fault = lambda url: rng.choice(FAULTS) if rng.random() < share else None

    def answered(self, part=""):
        """The URLs of the requests that got their real answer."""
        return [asked.url for asked in self.asked if asked.status in (200, 403, 404) and part in asked.url]

    def config(self, folder, **changes):
        """A `crawl` block with every address on this server, and the login and the terms in `folder`."""
        terms = folder / "terms.txt"
        terms.write_text("\n".join(self.catalogue.terms))
        paths = {"api": "v1/", "token": "api/token", "authorize": "authorize", "reccobeats": "reccobeats/"}
        defaults = yaml.safe_load((ROOT / "config/crawl.yaml").read_bytes())["crawl"]
        assert paths.keys() == defaults["urls"].keys()
        here = {
            "urls": {name: f"{self.url}/{path}" for name, path in paths.items()},
            "terms": str(terms),
            "login_file": str(folder / "login.json"),
            "playlists_per_term": 1000,
            "requests_per_second": 0,
            "backoff_seconds": 0.001,
        }
        return merged(defaults, here | changes)

    def settings(self, folder, **changes):
        return Settings.of(self.config(folder, **changes))


class Handler(BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True
    wbufsize = -1

    def do_POST(self):
        form = dict(parse_qsl(self.rfile.read(int(self.headers["Content-Length"])).decode()))
        self.serve(lambda: self.server.api.token(form, self.headers["Authorization"]), [])

    def do_GET(self):
        url, api = urlsplit(self.path), self.server.api
        query = dict(parse_qsl(url.query))
        if url.path == "/authorize":
            self.serve(lambda: api.authorize(query), [])
        else:
            self.serve(lambda: api.get(url.path, query, self.headers["Authorization"]), self.server.asked)

    def serve(self, real_answer, record):
        server = self.server
        with server.lock:
            server.open_requests += 1
            server.most_open_requests = max(server.most_open_requests, server.open_requests)
            fault = server.fault(self.path)
            if fault == EXPIRE:
                server.api.access_tokens.clear()
                fault = None
            answer = fault if isinstance(fault, Answer) else real_answer()
            record.append(Asked(self.path, time.monotonic(), None if fault else answer.status))
        time.sleep(server.latency)
        with server.lock:
            server.open_requests -= 1
        self.close_connection = fault in (DROP, CUT)
        if fault != DROP:
            body = answer.body if isinstance(answer.body, bytes) else msgspec.json.encode(answer.body)
            self.send_response(answer.status)
            for header in (*answer.headers, ("Content-Length", len(body))):
                self.send_header(*header)
            self.end_headers()
            self.wfile.write(body[: len(body) // 2] if fault == CUT else body)

    def log_message(self, *_):
        pass

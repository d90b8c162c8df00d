import pytest

from segue.sources.spotify.crawls import crawl_playlists
from tests.standin.api import ENVIRONMENT
from tests.standin.server import StandIn


@pytest.fixture
def server(monkeypatch):
    for variable, value in ENVIRONMENT.items():
        monkeypatch.setenv(variable, value)
    with StandIn() as server:
        yield server


@pytest.fixture
def folder(tmp_path):
    return tmp_path / "crawl"


@pytest.fixture
def settings(server, tmp_path):
    return lambda **changes: server.settings(tmp_path, **changes)


@pytest.fixture
def crawl(server, folder, settings):
    """Runs the playlist crawl with these changes to its settings."""
    return lambda into=folder, **changes: crawl_playlists(into, settings(**changes), server.catalogue.terms)

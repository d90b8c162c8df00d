import pytest

from segue.pipeline.config import load_config
from tests.support import ROOT


@pytest.fixture(scope="session")
def defaults():
    return load_config(ROOT, {"playlists": "any"})

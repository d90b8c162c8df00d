import sys
from pathlib import Path

import pytest

import segue
from tests.library.tables import PLAYLISTS


@pytest.fixture(scope="session")
def model():
    return segue.fit(PLAYLISTS, "idf_knn", neighbours=30)


@pytest.fixture
def own_module(tmp_path, monkeypatch):
    """Writes `mymodel.py` into a new working directory, as a user would."""
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(sys, "path", sys.path.copy())
    yield Path("mymodel.py").write_text
    sys.modules.pop("mymodel", None)

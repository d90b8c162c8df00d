import io
from typing import NamedTuple

import pytest

from segue.app.advisor import Advisor
from segue.app.api import create_app
from segue.app.cli import main
from tests.app.built import build


class Outcome(NamedTuple):
    status: int
    out: str
    err: str


@pytest.fixture(scope="session")
def own_results(tmp_path_factory):
    return build(tmp_path_factory.mktemp("own") / "results/tiny")


@pytest.fixture
def client(own_results):
    return create_app(Advisor(own_results)).test_client()


@pytest.fixture
def segue(own_results, capsys, monkeypatch):
    """Run the command, by default where `own_results` is the one built folder."""
    monkeypatch.chdir(own_results.parent.parent)

    def run(*arguments, stdin=""):
        monkeypatch.setattr("sys.stdin", io.TextIOWrapper(io.BytesIO(stdin.encode())))
        return Outcome(main(list(map(str, arguments))), *capsys.readouterr())

    return run

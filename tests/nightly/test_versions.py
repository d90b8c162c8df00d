"""Versions of a results folder, built here by hand as jobs would build them."""

import shutil
import socket
from contextlib import ExitStack
from urllib.parse import urlsplit
from urllib.request import urlopen

import pytest

import segue
from benchmarks.outage import Clients, day_table, expected_answers, faults
from segue.app.advisor import Advisor
from segue.app.api import create_app
from segue.app.live import Live
from segue.data import served, store
from segue.data.layout import Layout
from tests.app.built import build, serving, track

METHODS = ["main", "s_knn"]


def rebuild(results, day, names=("main",)):
    model, layout = segue.fit(day_table(day, 60), "s_knn"), Layout(results)
    for folder in (layout.corpus(), *(layout.model("full", name) for name in names)):
        shutil.rmtree(folder, ignore_errors=True)
    model.corpus.save(layout.corpus())
    layout.record_kinds(dict.fromkeys(names, True))
    for name in names:
        store.save(model.stored["s_knn"], layout.model("full", name), model.corpus.origin)


def day_of(results, method=None):
    return int(segue.load(results, method).recommend(n=1)["track_name"][0].split()[1])


def on_disk(results):
    return {folder.name for folder in (results / "served").iterdir() if folder.is_dir()}


def test_a_build_is_served_only_once_it_is_published(tmp_path):
    rebuild(tmp_path, 0)
    assert day_of(tmp_path) == 0
    served.publish(tmp_path, METHODS)
    assert not served.is_due(tmp_path)
    rebuild(tmp_path, 1)
    assert (day_of(tmp_path), served.is_due(tmp_path)) == (0, True)
    served.publish(tmp_path, METHODS)
    assert day_of(tmp_path) == 1


def test_an_old_version_stays_only_while_it_is_read_or_has_what_newer_ones_lack(tmp_path, caplog):
    rebuild(tmp_path, 0, METHODS)
    for day in range(1, 4):
        served.publish(tmp_path, METHODS)
        reader = segue.load(tmp_path)
        rebuild(tmp_path, day)
    served.publish(tmp_path, METHODS)
    assert (day_of(tmp_path), day_of(tmp_path, "s_knn")) == (3, 0)
    assert "s_knn was not rebuilt" in caplog.text
    assert reader.version.name in on_disk(tmp_path) - set(served.listed(tmp_path))
    del reader
    rebuild(tmp_path, 4, METHODS)
    served.publish(tmp_path, METHODS)
    assert len(on_disk(tmp_path)) == 1


def test_similar_playlists_outlive_a_refresh_of_main_alone(tmp_path):
    served.publish(build(tmp_path), METHODS)
    rebuild(tmp_path, 1)
    served.publish(tmp_path, METHODS)
    client = create_app(Advisor(tmp_path)).test_client()
    found = client.post("/api/similar", json={"tracks": [track(3)["uri"]]}).json
    assert found["version"] != client.get("/api/health").json["version"]
    assert "was not rebuilt" in found["notes"][0]
    nearest = found["playlists"][0]
    assert client.get(f"/api/playlists/{nearest['id']}?version={found['version']}").json["pid"] == nearest["pid"]
    assert client.get("/api/playlists/0?version=gone").status_code == 410


def test_new_results_that_do_not_load_leave_the_old_ones_answering(tmp_path):
    rebuild(tmp_path, 0)
    served.publish(tmp_path, METHODS)
    live = Live(Advisor(tmp_path))
    client = create_app(live).test_client()
    before = client.get("/api/recommendations?playlist_id=3").json
    rebuild(tmp_path, 1)
    next(Layout(tmp_path).model("full", "main").glob("*.npy")).write_bytes(b"")
    served.publish(tmp_path, METHODS)
    live.take_up_news()
    assert client.get("/api/health").json["status"] == "stale"
    assert client.get("/api/recommendations?playlist_id=3").json == before
    with pytest.raises(segue.InputError, match=f"results={tmp_path} rebuild=true"):
        segue.load(tmp_path)


def test_a_server_switches_versions_under_load_and_beside_stalled_connections(tmp_path):
    rebuild(tmp_path, 0)
    served.publish(tmp_path, METHODS)
    expected = expected_answers(tmp_path)
    with serving(tmp_path) as (address, _), ExitStack() as stalled:
        for number in range(150):
            connection = stalled.enter_context(socket.create_connection(("127.0.0.1", urlsplit(address).port)))
            connection.sendall([b"", b"GET / HT", b"POST /api/match HTTP/1.1\r\nContent-Length: 9\r\n\r\n"][number % 3])
        with urlopen(f"{address}api/health", timeout=20) as reply:
            assert reply.status == 200
        with Clients(urlsplit(address).port, 4) as clients:
            for day in (1, 2):
                clients.wait_for(served.listed(tmp_path)[0])
                rebuild(tmp_path, day)
                served.publish(tmp_path, METHODS)
                expected |= expected_answers(tmp_path)
            clients.wait_for(served.listed(tmp_path)[0])
    assert not faults(clients.answers, expected)
    assert len({answer.version for answer in clients.answers}) == 3
    mixed = clients.answers[0]._replace(version=clients.answers[-1].version)
    assert faults([mixed], expected)

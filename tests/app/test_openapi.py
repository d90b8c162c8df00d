import re

import jsonschema
import pytest

import segue
from tests.app.built import track
from tests.support import uri

ASKED = {
    "tracks": [uri(3), None, {"artist": "Artist 1", "name": "Trak 13"}, {"artist": "artist 2", "name": "Track 25"}]
}
RULES = {"exclude": [uri(4)], "only": list(map(uri, range(99))), "max_per_artist": 2, "other_versions": True}
CALLS = [
    ("/api/health", None, 200),
    ("/api/openapi.json", None, 200),
    ("/api/info", None, 200),
    ("/api/tracks?q=track&n=3", None, 200),
    ("/api/tracks?n=x", None, 400),
    ("/api/playlists?q=rock", None, 200),
    ("/api/playlists/1", None, 200),
    ("/api/playlists/9999", None, 404),
    (f"/api/recommendations?playlist_id=3&n=5&max_per_artist=1&other_versions=true&exclude={uri(1)}", None, 200),
    ("/api/recommendations?playlist_id=3&format=csv", None, 200),
    ("/api/recommendations?playlist_id=none", None, 404),
    ("/api/recommendations?playlist_id=3&max_per_artst=1", None, 400),
    ("/api/match", b"Artist 1 - Track 13\nArtist 1 - Trak 14\nsome words", 200),
    ("/api/match", b"playlist_name,track_uri\na,1\nb,2\n", 400),
    ("/api/export", {"tracks": [track(1)], "title": "mine"}, 200),
    ("/api/continue", ASKED | RULES, 200),
    ("/api/continue?format=csv", {"playlist_id": 3}, 200),
    ("/api/continue", {"playlist_id": 3, "title": "rock"}, 400),
    ("/api/similar", ASKED, 200),
    ("/api/similar", {"playlist_id": "3"}, 200),
]


def path_of(address):
    return re.sub(r"/(\d+|<int:playlist>)$", "/{playlist}", address.partition("?")[0])


def test_every_route_is_described_and_tried(client):
    rules = [rule for rule in client.application.url_map.iter_rules() if rule.rule.startswith("/api/")]
    routes = {path_of(rule.rule): {method.lower() for method in rule.methods - {"HEAD", "OPTIONS"}} for rule in rules}
    assert {path: set(methods) for path, methods in client.get("/api/openapi.json").json["paths"].items()} == routes
    assert {path_of(address) for address, _, status in CALLS if status == 200} == routes.keys()


@pytest.mark.parametrize(("address", "body", "status"), CALLS)
def test_real_requests_and_answers_fit_the_description(client, address, body, status):
    described = client.get("/api/openapi.json").json
    ((method, operation),) = described["paths"][path_of(address)].items()

    def check(value, content):
        jsonschema.validate(value, content["schema"] | {"components": described["components"]})

    reply = client.open(address, method=method, **{"json" if isinstance(body, dict) else "data": body})
    assert reply.status_code == status, reply.text
    check(
        reply.json or reply.text, operation["responses"]["200" if status == 200 else "4XX"]["content"][reply.mimetype]
    )
    if isinstance(body, dict):
        check(body, operation["requestBody"]["content"]["application/json"])
    if status == 200:
        assert set(re.findall(r"[?&](\w+)=", address)) <= {each["name"] for each in operation["parameters"]}


def test_a_playlist_by_its_id_gets_the_librarys_list_under_the_same_rules(client, own_results):
    table = segue.load(own_results).recommend(n=7, **RULES).filter(playlist_id=3)
    answer = client.post("/api/continue", json={"playlist_id": 3, "n": 7} | RULES).json
    assert [row["uri"] for row in answer["tracks"]] == table["track_id"].to_list()
    similar = client.post("/api/similar", json={"playlist_id": 3, "n": 4}).json["playlists"]
    assert len({row["pid"] for row in similar} - {"3"}) == 4


def test_a_short_list_says_so(client):
    answer = client.post("/api/continue", json={"title": "rock", "only": [uri(1), uri(2)]}).json
    assert answer["notes"] == ["There are no more than these 2 to give."]

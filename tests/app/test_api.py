from collections import Counter
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import polars as pl
import pytest

from segue.app import search
from segue.app.advisor import Advisor
from segue.app.api import create_app
from segue.app.catalogue import Catalogue
from segue.data.parts import Part, assemble
from segue.sources.exports import LARGEST_EXPORT, MOST_TRACKS
from tests.app import forms
from tests.app.built import LISTS, TITLES, track
from tests.support import uri


def test_search_agrees_with_a_naive_one(monkeypatch):
    monkeypatch.setattr(search, "BLOCK", 16)
    rng = np.random.default_rng(0)
    words = ["a", "ab", "abc", "b", "ba", "cab", "🔥"]
    texts, plays = [" ".join(rng.choice(words, 3)) for _ in range(100)], rng.integers(5, size=100)
    index = search.Search.of(pl.Series(texts), plays)
    for _ in range(50):
        query, n = rng.choice(words, rng.integers(1, 4)), rng.integers(1, 40)
        held = [i for i in range(100) if all(any(w.startswith(q) for w in texts[i].split()) for q in query)]
        assert index.find(" ".join(query), n).tolist() == sorted(held, key=lambda i: -plays[i])[:n]


@pytest.mark.parametrize(
    ("query", "found"), [("DONT beyonce", [0]), ("ac/dc tnt", [1]), ("ac - (", [1]), ("once", []), (".*", []), ("", [])]
)
def test_search_ignores_case_accents_and_punctuation(query, found):
    index = search.Search.of(pl.Series(["Don\u2019t Stop Beyoncé", "T.N.T. AC/DC", None]), np.zeros(3))
    assert index.find(query, 5).tolist() == found


def test_tracks_are_found_by_name_or_link(client):
    for query in ("170 artist 14", f"https://open.spotify.com/track/{170:022d}?si=1"):
        assert client.get("/api/tracks", query_string={"q": query}).json["tracks"] == [track(170)]
    assert client.get("/api/tracks").json["tracks"] == []


def test_playlists_are_found_and_shown(client):
    found = client.get("/api/playlists?q=sad+so&n=3").json["playlists"]
    assert [row["id"] for row in found] == [i for i, title in enumerate(TITLES) if title == "sad songs"][:-4:-1]
    for row in found:
        tracks = list(map(track, LISTS[row["id"]]))
        commonest = Counter(sorted(each["artist"] for each in tracks)).most_common(3)
        assert row["artists"] == ", ".join(artist for artist, _ in commonest)
        assert client.get(f"/api/playlists/{row['id']}").json["tracks"] == tracks
    assert client.get("/api/playlists?q=nothing").json["playlists"] == []


def test_a_corpus_of_ids_alone(tmp_path):
    ids = pl.Series(["x1", "x2", "x2"])
    part = Part.of(pl.DataFrame({"pid": [4, 5]}), pl.DataFrame({"track_uri": ids}), np.array([2, 1]), ids)
    assemble([part]).save(tmp_path)
    catalogue = Catalogue.load(tmp_path)
    assert catalogue.tracks(catalogue.track_search.find("x", 1)).rows() == [("x2", None, None, None)]
    assert catalogue.playlists(catalogue.playlist_search.find("4", 1)).rows() == [(0, "4", None, None, 2, None)]


def test_an_export_with_several_playlists_offers_them(client):
    export = forms.tune_my_music([track(5)], titles=["a", "b"])
    assert client.post("/api/match", data=export).json["choices"] == ["a", "b"]
    chosen = client.post("/api/match?playlist=%232", data=export).json
    assert (chosen["export_title"], [seed["uri"] for seed in chosen["seeds"]]) == ("b", [uri(5)])


def test_the_download_is_the_commands_csv(client, segue):
    reply = client.post("/api/continue?format=csv", json={"tracks": [uri(1)], "n": 500})
    assert reply.text == "\ufeff" + segue("continue", "-", "-n", 500, "--format", "csv", stdin=uri(1)).out


@pytest.mark.parametrize(
    ("body", "message"),
    [
        ({}, "holds no tracks"),
        ([], "Expected `object`"),
        ({"file": "playlist.csv"}, "unknown field `file`"),
        ({"tracks": uri(1)}, "$.tracks"),
        ({"tracks": [], "text": ""}, "not both"),
        ({"tracks": ["a"] * (MOST_TRACKS + 1)}, "limit of 20,000 tracks"),
        ({"title": "x" * 501}, "limit of 500 characters"),
        ({"title": "\ud800"}, "not the JSON"),
        ({"title": "x", "n": 10**12}, "from 1 to 500"),
        ({"title": "x", "length": 2**40}, "from 1 to 100,000"),
        ({"tracks": [uri(1)], "positions": [-1]}, "lie from 0"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_bad_questions(client, body, message):
    reply = client.post("/api/continue", json=body)
    assert reply.status_code == 400
    assert message in reply.json["error"]


def test_other_refusals_are_json_too(client):
    replies = [
        client.get("/api/tracks?q=a&n=many"),
        client.post("/api/match", data="Beyoncé - Halo".encode("cp1252")),
        client.get(f"/api/playlists/{len(LISTS)}"),
        client.get("/api/continue"),
        client.post("/api/match", data=b"x" * (LARGEST_EXPORT + 1)),
    ]
    assert [reply.status_code for reply in replies] == [400, 400, 404, 405, 413]
    assert all(reply.json["error"] for reply in replies)


def test_no_request_names_a_file(client, tmp_path):
    (tmp_path / "mine.txt").write_text(uri(1))
    assert client.post("/api/continue", json={"text": str(tmp_path / "mine.txt")}).status_code == 400
    assert client.get("/static/../api.py").status_code == 404


@pytest.mark.parametrize("path", ["/", "/static/page.js", "/api/info"])
def test_it_answers_only_to_its_own_names(own_results, path):
    client = create_app(Advisor(own_results), ["den.test"]).test_client()
    hosts = {
        "localhost:1": 200,
        "[::1]:1": 200,
        "den.test": 200,
        "other.test": 400,
        "localhost.test": 400,
        "[::2]": 400,
    }
    assert {host: client.get(path, headers={"Host": host}).status_code for host in hosts} == hosts


def test_threads_do_not_disturb_each_other(own_results):
    app = create_app(Advisor(own_results))

    def ask(tracks):
        body = {"tracks": list(map(uri, tracks))}
        return [app.test_client().post(f"/api/{path}", json=body).json for path in ("continue", "similar")]

    with ThreadPoolExecutor(8) as pool:
        together = list(pool.map(ask, LISTS[1:25]))
    assert together == list(map(ask, LISTS[1:25]))
    assert all(tracks["tracks"] and playlists["playlists"] for tracks, playlists in together)


def test_a_typo_gets_did_you_mean_in_the_api_and_the_command(client, segue):
    lines = f"Artist 14 - Trakc 170\n{uri(1)}"
    typo, found = client.post("/api/continue", json={"text": lines}).json["seeds"]
    assert (typo["uri"], typo["did_you_mean"][0], found["did_you_mean"]) == (None, track(170), [])
    assert 'did you mean "Artist 14 - Track 170"' in segue("continue", "-", stdin=lines).err

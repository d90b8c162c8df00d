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
from segue.embeddings.similar import Similar
from segue.sources.exports import LARGEST_EXPORT, MOST_TRACKS
from segue.text import name_key, song_key
from tests.app import forms
from tests.app.built import LISTS, TITLES, track
from tests.support import uri


def test_search_agrees_with_a_naive_one(monkeypatch):
    monkeypatch.setattr(search, "BLOCK", 16)
    rng = np.random.default_rng(0)
    words = ["a", "ab", "abc", "b", "ba", "cab"]
    texts, plays = [" ".join(rng.choice(words, rng.integers(4))) for _ in range(100)], rng.integers(5, size=100)
    index = search.Search.of(pl.Series(texts), pl.Series([None] * 100, dtype=pl.String), plays, name_key)
    whole = [text.replace(" ", "") for text in texts]
    for _ in range(50):
        query, n = rng.choice(words, rng.integers(1, 4)), rng.integers(1, 40)
        exact = {i for i in range(100) if whole[i] == "".join(query)}
        held = {i for i in range(100) if all(q == whole[i] or f" {q}" in f" {texts[i]}" for q in query)}
        expected = sorted(exact | held, key=lambda i: (i not in exact, -plays[i], i))
        found = index.find(" ".join(query), n)
        assert (found.items.tolist(), found.total) == (expected[:n], len(expected))


# The most played first.
SONGS = [
    ("One Dance", "Drake"),
    ("Don\u2019t Stop 🔥", "Beyoncé"),
    ("T.N.T.", "AC/DC"),
    ("Mr. Brightside", "The Killers"),
    ("L$D", "A$AP Rocky"),
    ("Bohemian Rhapsody", "Queen"),
    ("Livin' It Up", "Guns N' Roses"),
    ("One - Remastered", "U2"),
    ("Power", "Rapsody"),
    (None, None),
]
QUERIES = {
    "DONT beyonce": [1], "🔥": [1], "acdc": [2], "ac/dc tnt": [2], "ac - (": [2], "acdc tn": [2], "mr.brightside": [3],
    "mrbrightside": [3], "asap rocky": [4], "bohemian rapsody": [5], "the queen": [5], "rapsody": [8], "one": [7, 0],
    "guns and roses living": [6], "yonc": [], ".*": [], "": [],
}  # fmt: skip


def test_search_finds_names_as_people_type_them():
    index = search.Search.of(*map(pl.Series, zip(*SONGS, strict=True)), -np.arange(len(SONGS)), song_key)
    assert {query: index.find(query, 5).items.tolist() for query in QUERIES} == QUERIES
    assert [query for query in QUERIES if index.find(query, 5).corrected] == ["bohemian rapsody"]


def test_tracks_are_found_by_name_or_link(client):
    for query in ("170 artist 14", f"https://open.spotify.com/track/{170:022d}?si=1"):
        assert client.get("/api/tracks", query_string={"q": query}).json["tracks"] == [track(170)]
    assert client.get("/api/tracks").json["tracks"] == []


def test_playlists_are_found_and_shown(client):
    found = client.get("/api/playlists?q=sad+so&n=3").json["playlists"]
    assert [row["id"] for row in found] == [i for i, title in enumerate(TITLES) if title == "sad songs"][:-4:-1]
    for row in found:
        tracks = list(map(track, LISTS[row["id"]]))
        commonest = Counter(each["artist"] for each in tracks).most_common(3)
        assert row["artists"] == ", ".join(artist for artist, _ in commonest)
        assert client.get(f"/api/playlists/{row['id']}").json["tracks"] == tracks
    assert client.get("/api/playlists?q=nothing").json["playlists"] == []


def test_a_corpus_of_ids_alone(tmp_path):
    ids = pl.Series(["x1", "x2", "x2"])
    part = Part.of(pl.DataFrame({"pid": [4, 5]}), pl.DataFrame({"track_uri": ids}), np.array([2, 1]), ids)
    assemble([part]).save(tmp_path)
    catalogue = Catalogue.load(tmp_path)
    assert catalogue.tracks(catalogue.track_search.find("x", 1).items).rows() == [("x2", None, None, None)]
    assert catalogue.playlists(catalogue.playlist_search.find("4", 1).items).rows() == [(0, "4", None, None, 2, None)]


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
        client.post("/api/match", data=b"date,amount\n2026-03-01,4.20"),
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
    told = segue("continue", "-", stdin=lines).err
    assert 'did you mean "Artist 14 - Track 170"' in told
    assert "still count: Artist 14" in told


def test_a_search_says_how_many_there_are(client):
    found = client.get("/api/playlists?q=chill&n=500").json
    exact, longer = TITLES.count("chill"), TITLES.count("Chilling")
    assert [row["title"] for row in found["playlists"]] == ["chill"] * exact + ["Chilling"] * longer
    assert client.get("/api/playlists?q=chill").json["total"] == exact + longer


def test_an_exported_playlist_stays_text_in_a_spreadsheet(client):
    reply = client.post("/api/export", json={"title": "@home", "tracks": [{"name": "=1+1", "artist": "A, B"}]})
    assert reply.text.splitlines()[1] == ",'=1+1,\"A, B\",,'@home"
    assert client.post("/api/export", json={"tracks": [{}] * (MOST_TRACKS + 1)}).status_code == 400


@pytest.mark.parametrize(
    ("named", "corrected", "items", "total"),
    [([4, 7], False, [9, 4], 3), ([4, 9], False, [9, 4], 2), ([], False, [9], 1), ([4, 7], True, [9], 1)],
)
def test_an_id_that_is_a_name_too_finds_both(named, corrected, items, total):
    found = search.Found(np.array(named, int), len(named), corrected).after(np.array([9]), 2)
    assert (found.items.tolist(), found.total, found.corrected) == (items, total, False)


def test_a_playlist_of_rare_tracks_has_similar_ones_by_its_id_too(client, monkeypatch):
    vector, own = Similar.vector, set(LISTS[3])
    monkeypatch.setattr(Similar, "vector", lambda self, tracks: vector(self, tracks) * (set(tracks) != own))
    answer = client.post("/api/similar", json={"playlist_id": 3, "n": 4}).json
    assert len(answer["playlists"]) == 4
    assert "stand in" in answer["notes"][-1]

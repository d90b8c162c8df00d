import json
from collections import Counter
from functools import partial

import pytest
from tqdm import tqdm

from segue.data.parts import assemble
from segue.errors import InputError
from segue.sources.spotify.crawls import crawl_playlists
from segue.sources.spotify.tables import read_parts
from tests.standin.api import Answer, bare_refusal, error
from tests.standin.catalogue import Catalogue, id_of
from tests.standin.crawler import fetched


def lists_in(folder, **options):
    corpus = assemble(list(read_parts(folder, **options)))
    numbers = [int(uri[-22:]) for uri in corpus.track_uris]
    pids = corpus.playlists.collect()["pid"]
    return {int(pid): [numbers[track] for track in corpus.sequences.row(row)] for row, pid in enumerate(pids)}


@pytest.mark.parametrize("profile", ["personal", "legacy"])
def test_a_crawl_becomes_a_corpus_of_the_catalogue(server, crawl, folder, profile):
    server.api.profile = profile
    crawl()
    catalogue, corpus = server.catalogue, assemble(list(read_parts(folder)))
    assert lists_in(folder) == lists_in(folder, playlists_per_part=5) == catalogue.readable()
    assert corpus.titles.to_list() == list(map(catalogue.title, catalogue.readable()))
    assert corpus.origin.synthetic
    assert corpus.describe_tracks(corpus.track_ids(corpus.track_uris[:1])).row(0)[2:] == (
        "Track 0",
        "Artist 0",
        "Album 0",
    )
    new_year = 1767225600
    assert corpus.playlists.collect()["modified_at"][0] == new_year + len(catalogue.entries(0)) - 1


def test_what_is_skipped_is_counted_by_reason(server, crawl):
    summary, catalogue = crawl(), server.catalogue
    entries = [entry for p in range(catalogue.size) if not catalogue.is_deleted(p) for entry in catalogue.entries(p)]
    reasons = Counter(entry for entry in entries if isinstance(entry, str))
    assert len(reasons) == 3
    assert summary["skipped"] == reasons | Counter({"null search hits": 3})
    assert summary["playlist"] == {"done": 34, "deleted or hidden": 1, "without tracks": 1}


def test_nothing_is_asked_twice(server, crawl):
    assert crawl() == crawl()
    assert max(Counter(asked.url for asked in server.asked).values()) == 1


def test_an_unfinished_crawl_gives_only_whole_playlists(server, crawl, folder):
    crawl(max_requests=15, concurrency=1)
    assert len(server.asked) == 15
    lists = lists_in(folder)
    assert 0 < len(lists) < 15
    assert lists.items() <= server.catalogue.readable().items()


def test_a_crawl_without_a_whole_playlist_is_no_corpus(crawl, folder):
    crawl(max_requests=1)
    with pytest.raises(InputError, match="no whole playlist yet"):
        lists_in(folder)


def test_more_hits_and_more_terms_extend_a_crawl(server, crawl, folder, settings, tmp_path):
    crawl_playlists(folder, settings(playlists_per_term=4), server.catalogue.terms[:2])
    assert list(lists_in(folder)) == [0, 1, 2, 12, 13, 14]
    crawl()
    assert lists_in(folder) == server.catalogue.readable()
    assert max(Counter(server.answered()).values()) == 1


def test_a_term_that_left_the_list_is_searched_no_further(server, crawl, folder, settings):
    crawl(max_requests=1, concurrency=1)
    server.asked.clear()
    crawl_playlists(folder, settings(), server.catalogue.terms[2:])
    assert all("q=hip+hop+2" in url for url in server.answered("search"))


def test_search_ends_at_the_thousandth_hit(server, crawl):
    endless = Answer(200, {"playlists": {"items": [None], "next": "more"}})
    server.catalogue = Catalogue(term_count=1)
    server.fault = lambda url: endless if "search" in url else None
    crawl()
    assert len(server.asked) == 100
    assert "offset=990" in server.asked[-1].url


@pytest.mark.parametrize("per_term", [5, 60])
def test_when_every_playlist_is_refused_the_crawl_stops_and_loses_none(server, crawl, folder, per_term):
    server.catalogue = server.api.catalogue = Catalogue(per_term=per_term, longest=8)
    server.api.profile = "restricted"
    with pytest.raises(InputError, match=r"every playlist.*crawl_login"):
        crawl()
    assert len(server.answered("items")) < 80
    server.api.profile = "personal"
    crawl()
    assert lists_in(folder) == server.catalogue.readable()


def test_one_refused_playlist_is_skipped_until_it_is_asked_for_again(server, crawl):
    server.fault = lambda url: error(403, "Forbidden") if f"playlists/{id_of(3)}" in url else None
    assert crawl()["playlist"]["refused"] == 1
    server.fault = lambda url: None
    assert crawl()["playlist"]["refused"] == 1
    assert crawl(retry_skipped=True)["playlist"]["done"] == 34


@pytest.mark.parametrize(
    ("answer", "advice"),
    [
        (bare_refusal("Active premium subscription required for the owner of the app."), "needs a Premium"),
        (bare_refusal("Check settings on developer.spotify.com/dashboard, the user may not be registered."), "add the"),
        (bare_refusal("The user is not registered for this application."), "add the user"),
        (bare_refusal("<html>Blocked</html>"), "search is closed"),
        (error(403, "Forbidden"), "search is closed"),
    ],
)
def test_a_closed_door_stops_the_crawl_with_advice(server, crawl, answer, advice):
    server.fault = lambda url: answer if "/v1/" in url else None
    with pytest.raises(InputError, match=advice):
        crawl()
    assert len(server.asked) <= 3


def test_odd_entries_are_read_as_far_as_they_go(server, crawl, folder):
    bare = json.dumps({"items": [None, {"item": {"id": id_of(5), "name": "cut \ud83c", "artists": [], "album": None}}]})
    server.fault = lambda url: Answer(200, bare.encode()) if "items" in url else None
    crawl()
    assert fetched(folder)["tracks"] == [(id_of(5), "cut ?", None, None, None, None, None, 36)]
    assert set(map(tuple, lists_in(folder).values())) == {(5,)}


def test_a_crawl_needs_no_progress_bar(server, crawl, folder, monkeypatch):
    monkeypatch.setattr("segue.sources.spotify.engine.tqdm", partial(tqdm, disable=True))
    crawl()
    assert lists_in(folder) == server.catalogue.readable()

import time

import pytest

from segue.errors import InputError
from segue.sources.spotify.playlists import Playlists
from tests.standin import crawler
from tests.standin.api import error
from tests.standin.catalogue import Catalogue, id_of
from tests.standin.crawler import fetched
from tests.standin.server import DROP, FAULTS


@pytest.fixture
def undisturbed(server, crawl, tmp_path):
    crawl(tmp_path / "calm")
    server.asked.clear()
    return fetched(tmp_path / "calm")


def once(fault, part):
    left = [fault]
    return lambda url: left.pop() if left and part in url else None


@pytest.mark.parametrize("part", ["items", "api/token"])
def test_each_fault_is_outlasted(server, crawl, tmp_path, part):
    server.catalogue = server.api.catalogue = Catalogue(term_count=1, per_term=2)
    calm = crawl()
    for number, fault in enumerate(FAULTS):
        server.fault = once(fault, part)
        assert crawl(tmp_path / str(number)) == calm, fault


def test_faults_and_kills_change_nothing_and_repeat_only_what_was_in_flight(server, undisturbed, folder, tmp_path):
    server.misbehave(0.15)
    server.latency = 0.01
    config = server.config(tmp_path, concurrency=3, attempts=30)
    for _ in range(2):
        crawler.kill_after(server, 15, folder, config)
    crawler.run(folder, config)
    assert fetched(folder) == undisturbed
    assert len(server.answered()) - len(set(server.answered())) <= 2 * 3


def test_an_exhausted_quota_saves_and_says_when_to_come_back(server, undisturbed, crawl, folder):
    server.api.quota = 20
    with pytest.raises(InputError, match=r"quota is used up.*after \d{4}-.*in 13\.6 hours"):
        crawl()
    server.api.quota = 10_000
    crawl()
    assert fetched(folder) == undisturbed
    assert len(server.answered()) == len(set(server.answered()))


def test_any_long_wait_ends_the_run(server, crawl):
    server.fault = once(error(429, "Too many requests", 7200), "items")
    with pytest.raises(InputError, match=r"long wait.*in 2\.0 hours"):
        crawl()


def test_retry_after_holds_back_every_thread(server, crawl):
    server.fault = once(error(429, "Too many requests", 1), "items")
    server.latency = 0.02
    crawl(concurrency=2)
    told = next(asked.time for asked in server.asked if asked.status is None)
    within_the_second = [asked for asked in server.asked if told < asked.time < told + 1]
    assert len(within_the_second) < 10 < len([asked for asked in server.asked if asked.time > told])


def test_rate_and_concurrency_are_bounded(server, crawl):
    server.latency = 0.02
    crawl(concurrency=4, max_requests=25)
    assert server.most_open_requests <= 4
    server.asked.clear()
    started = time.monotonic()
    crawl(requests_per_second=20, max_requests=11)
    assert server.asked[-1].time - started >= 10 / 20


def test_a_playlist_that_keeps_failing_is_left_for_the_next_run(server, undisturbed, crawl, folder):
    server.fault = lambda url: error(500, "Server error") if f"playlists/{id_of(3)}" in url else None
    assert crawl(attempts=3)["playlist"]["failed"] == 1
    assert sum(asked.status is None for asked in server.asked) == 3
    server.fault = lambda url: None
    crawl()
    assert fetched(folder) == undisturbed


def test_a_bad_request_is_not_repeated(server, crawl):
    server.fault = lambda url: error(400, "Invalid limit") if "search" in url else None
    with pytest.raises(InputError, match="keep failing, the last with 400 'Invalid limit'"):
        crawl()
    assert len(server.asked) == 3


def test_an_outage_ends_the_run_early(server, crawl):
    server.catalogue = Catalogue(term_count=500)
    server.fault = lambda url: DROP if "/v1/" in url else None
    with pytest.raises(InputError, match="keep failing, the last with no reply"):
        crawl(attempts=1)
    assert len(server.asked) < 60


def test_an_interrupt_in_the_middle_of_a_save_leaves_no_half_page(undisturbed, crawl, folder, monkeypatch):
    def interrupted(*arguments, save=Playlists.save):
        save(*arguments)
        raise KeyboardInterrupt

    with monkeypatch.context() as patch, pytest.raises(InputError, match="interrupted"):
        patch.setattr(Playlists, "save", interrupted)
        crawl()
    crawl()
    assert fetched(folder) == undisturbed

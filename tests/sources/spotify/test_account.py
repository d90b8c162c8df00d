import pytest
import requests

from segue.errors import InputError
from segue.sources.spotify.account import Account


def agree(address):
    return requests.get(address, allow_redirects=False).headers["Location"]


@pytest.mark.parametrize("value", ["", " ", "sécret"])
def test_missing_credentials_stop_before_anything_is_asked_or_written(server, crawl, folder, monkeypatch, value):
    monkeypatch.setenv("SPOTIPY_CLIENT_SECRET", value)
    with pytest.raises(InputError, match=r"SPOTIPY_CLIENT_SECRET (is not set|holds).*export"):
        crawl()
    assert not server.asked
    assert not folder.exists()


def test_wrong_credentials_are_named_but_not_shown(crawl, monkeypatch):
    monkeypatch.setenv("SPOTIPY_CLIENT_SECRET", "mistyped")
    with pytest.raises(InputError, match=r"refused the app's credentials.*invalid_client") as stop:
        crawl()
    assert "mistyped" not in str(stop.value)


@pytest.mark.parametrize(("seconds", "tokens"), [(3600, 1), (30, 5)])
def test_a_token_is_renewed_shortly_before_it_expires(server, crawl, seconds, tokens):
    server.api.token_seconds = seconds
    crawl(max_requests=5)
    assert len(server.api.access_tokens) == tokens


def test_a_login_opens_playlists_that_need_a_user(server, crawl, settings):
    server.api.needs_login = True
    with pytest.raises(InputError, match="run the target crawl_login"):
        crawl()
    account = Account(settings())
    account.log_in(agree)
    assert account.login_file.stat().st_mode & 0o777 == 0o600
    assert crawl()["playlist"]["done"] == 34


def test_an_expired_or_damaged_login_asks_for_a_new_one(server, crawl, settings):
    account = Account(settings())
    account.log_in(agree)
    server.api.refresh_tokens.clear()
    with pytest.raises(InputError, match=r"login has expired.*crawl_login"):
        crawl()
    account.login_file.write_text('{"format": 2}')
    with pytest.raises(InputError, match="not a login of format 1"):
        crawl()


@pytest.mark.parametrize(
    ("pasted", "cause"),
    [
        ("", "not the whole address"),
        ("/?code=a&state=old", "not the whole"),
        ("/?error=access_denied", "access_denied"),
    ],
)
def test_a_login_that_went_wrong_saves_nothing(settings, pasted, cause):
    account = Account(settings())
    with pytest.raises(InputError, match=cause):
        account.log_in(lambda address: pasted)
    assert not account.login_file.exists()

import os

import pytest
from selenium.webdriver import ActionChains, Keys
from selenium.webdriver.support.wait import WebDriverWait

from tests.app import forms
from tests.app.browser import CHROMIUM, DRIVER, chromium, resize
from tests.app.built import HOSTILE, LISTS, serving, track
from tests.support import uri

pytestmark = pytest.mark.skipif(
    not ((CHROMIUM and DRIVER) or os.environ.get("CI")), reason="needs chromium and chromedriver on the PATH"
)


class Page:
    def __init__(self, browser, address, downloads):
        self.browser, self.address, self.downloads = browser, address, downloads

    def __getitem__(self, selector):
        return self.browser.find_element("css selector", selector)

    def names(self, pane):
        script = "return [...document.querySelectorAll(arguments[0])].map((name) => name.textContent)"
        return self.browser.execute_script(script, f"#{pane} bdi")

    def until(self, condition):
        return WebDriverWait(self.browser, 300, 0.05).until(lambda _: condition())

    def shows(self, pane, names):
        return self.until(lambda: self.names(pane) == names)

    def press(self, *keys):
        ActionChains(self.browser).send_keys(*keys).perform()

    def tab_to(self, selector):
        for _ in range(100):
            if self.browser.switch_to.active_element == self[selector]:
                return
            self.press(Keys.TAB)
        pytest.fail(f"the keyboard does not reach {selector}")


@pytest.fixture(scope="module")
def opened(own_results, tmp_path_factory):
    downloads = tmp_path_factory.mktemp("downloads")
    with serving(own_results) as (address, _), chromium(downloads) as browser:
        yield Page(browser, address, downloads)


@pytest.fixture
def page(opened):
    resize(opened.browser, 1280, 900)
    opened.browser.get(opened.address)
    opened.until(opened["#synthetic"].is_displayed)
    yield opened
    # A script's error, or anything fetched from elsewhere, would be logged.
    assert [line for line in opened.browser.get_log("browser") if "/api/match" not in line["message"]] == []


def expected(client, uris, title=None):
    tracks, playlists = (
        client.post(f"/api/{path}", json={"tracks": uris, "title": title}).json for path in ("continue", "similar")
    )
    return tracks["tracks"], [row["name"] for row in tracks["tracks"]], [row["title"] for row in playlists["playlists"]]


def test_by_keyboard_from_search_to_download(page, client):
    page.tab_to("#query")
    page.press("track 170")
    page.shows("found", ["Track 170"])
    page.tab_to("#found button")
    page.press(Keys.ENTER)
    rows, tracks, playlists = expected(client, [uri(170)])
    assert page.shows("tracks", tracks) and page.shows("playlists", playlists)

    page.tab_to("#tracks button")
    page.press(Keys.ENTER)
    both = [uri(170), rows[0]["uri"]]
    _, new_tracks, new_playlists = expected(client, both)
    assert (new_tracks != tracks, new_playlists != playlists) == (True, True)
    assert page.shows("tracks", new_tracks) and page.shows("playlists", new_playlists)
    assert page.browser.switch_to.active_element == page["#tracks button"]

    page.tab_to("#download")
    page.press(Keys.ENTER)
    saved = page.downloads / "segue-tracks.csv"
    page.until(lambda: saved.exists() and saved.stat().st_size)
    assert saved.read_bytes() == client.post("/api/continue?format=csv", json={"tracks": both}).data


def test_pasting_removing_and_undoing(page, client):
    page["#importer summary"].click()
    page["#paste"].send_keys(f"Artist 14 - Track 170\n{uri(30)}\n{uri(9999)}\nwhat is <b>this")
    page["#use"].click()
    page.shows("tracks", expected(client, [uri(170), uri(30), None])[1])
    assert page["#seeds mark"].text == "matched by name"
    assert page.names("unused") == [uri(9999), "what is <b>this"]
    page["#seeds button"].click()
    page.shows("tracks", expected(client, [uri(30), None])[1])
    page["#clear"].click()
    page.shows("tracks", [])
    page["#undo"].click()
    assert page.names("seeds") == ["Track 30", uri(9999)]


def test_a_file_of_several_playlists_and_its_title(page, client, tmp_path):
    (tmp_path / "export.csv").write_text(forms.tune_my_music([track(170)], titles=["study", "gym"]))
    page["#importer summary"].click()
    page["#file"].send_keys(str(tmp_path / "export.csv"))
    page.until(page["#choice"].is_displayed)
    page["#choice option:last-child"].click()
    page.shows("tracks", expected(client, [uri(170)])[1])
    page["#hint"].click()
    page.shows("tracks", expected(client, [uri(170)], "gym")[1])
    assert page["#title"].get_property("value") == "gym"


def test_on_a_phone_names_stay_text_and_nothing_overflows(page):
    resize(page.browser, 360, 740)
    page["#kind option:last-child"].click()
    page["#query"].send_keys("beyonce")
    page.shows("found", [HOSTILE])
    page["#found button"].click()
    page.until(lambda: page.names("playlists")[:1] == [HOSTILE])
    assert (page.names("seeds")[0], len(page.names("seeds"))) == (HOSTILE, len(LISTS[0]))
    assert (page.browser.title, page.browser.find_elements("tag name", "img")) == ("segue", [])
    assert page["html"].get_property("scrollWidth") == 360

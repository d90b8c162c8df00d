import json
import os
import re
import shutil
import signal
from urllib.parse import urlsplit

import pytest
from selenium.webdriver import ActionChains, Keys
from selenium.webdriver.support.wait import WebDriverWait

from tests.app import forms
from tests.app.browser import CHROMIUM, DRIVER, chromium, resize
from tests.app.built import HOSTILE, LISTS, build, serving, track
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

    def says(self, pane, text):
        return self.until(lambda: text in self[f"#{pane}-status"].text)

    def title(self):
        return self["#title"].get_property("value")

    def paste(self, *lines):
        self.browser.execute_script("importer.open = true; paste.value = arguments[0]", "\n".join(lines))
        self["#use"].click()

    def open(self, file):
        self.browser.execute_script("importer.open = true")
        self["#file"].send_keys(str(file))

    def begin(self, *tracks):
        """Paste these tracks, and wait for the answers."""
        self.paste(*map(uri, tracks))
        self.until(lambda: self.names("tracks") and self.names("playlists"))
        return [f"Track {track}" for track in tracks]

    def downloaded(self, name):
        file = self.downloads / name
        self.until(lambda: file.exists() and file.stat().st_size)
        return file

    def tab_to(self, selector, presses=100):
        for _ in range(presses + 1):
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
    opened.browser.execute_script("localStorage.clear()")
    # A script's error, or anything fetched from elsewhere, would be logged.
    assert [
        line
        for line in opened.browser.get_log("browser")
        if line["source"] != "network" or "/api/" not in line["message"]
    ] == []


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
    saved = page.downloaded("segue-tracks.csv")
    assert saved.read_bytes() == client.post("/api/continue?format=csv", json={"tracks": both}).data


def test_pasting_removing_and_undoing(page, client):
    page["#importer summary"].click()
    page["#paste"].send_keys(f"Artist 14 - Track 170\n{uri(30)}\n{uri(9999)}\nwhat is <b>this")
    page["#use"].click()
    page.shows("tracks", expected(client, [uri(170), uri(30), None])[1])
    assert page["#seeds mark"].text == "matched by name"
    assert page.names("unused") == ["what is <b>this"]
    assert page["#import-status"].text == "Found 2 of 3 songs."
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
    page.until(page["#add-all"].is_enabled)
    page["#add-all"].click()
    page.says("inside", f"Added {len(LISTS[0])} songs.")
    page["#back"].click()
    page.until(lambda: page.names("playlists")[:1] == [HOSTILE])
    assert (page.names("seeds")[0], len(page.names("seeds"))) == (HOSTILE, len(LISTS[0]))
    assert (page.browser.title, page.browser.find_elements("tag name", "img")) == ("segue", [])
    assert page["html"].get_property("scrollWidth") == 360


def test_the_playlist_outlasts_a_reload_and_going_back_and_forward(page):
    names = page.begin(170, 30)
    page["#title"].send_keys("gym")
    page.browser.refresh()
    assert page.shows("seeds", names) and page.title() == "gym"
    page.browser.get("about:blank")
    page.browser.get(page.address)
    page["#seeds button"].click()
    page.browser.back()
    page.browser.back()
    assert page.shows("seeds", names[1:]) and page.title() == "gym"
    page.browser.forward()
    page.browser.forward()
    page["#undo"].click()
    assert page.shows("seeds", names) and page.until(lambda: page.names("tracks"))


def test_a_second_tab_does_not_overwrite_the_first(page):
    names, first = page.begin(170, 30, 31), page.browser.current_window_handle
    page.browser.switch_to.new_window("tab")
    page.browser.get(page.address)
    page["#seeds button"].click()
    page.browser.close()
    page.browser.switch_to.window(first)
    assert page.shows("seeds", names[1:])


@pytest.mark.parametrize(
    "content",
    [
        b"date,amount,shop\n2026-03-01,4.20,Bakery\n2026-03-02,31.00,Fuel\n",
        b"Monday - buy milk\nTuesday - call home\n",
        b"https://open.spotify.com/playlist/" + b"0" * 22,
        b"\x89PNG\r\n\x1a\n\x00\x81\x00",
        b"",
    ],
    ids=["table", "notes", "playlist link", "image", "empty"],
)
def test_what_is_no_playlist_is_refused_and_the_playlist_stays(page, tmp_path, content):
    names = page.begin(170, 30)
    (tmp_path / "not_a_playlist.csv").write_bytes(content)
    page.open(tmp_path / "not_a_playlist.csv")
    assert page.says("import", "Your playlist is unchanged.") and page.names("seeds") == names


def test_the_download_is_my_playlist_and_reads_back_in(page, segue):
    page.paste(uri(170), 'Nobody - Rare, "Ñ"', uri(9999), "Artist 2 - Track 30")
    suggested = page.until(lambda: page.names("tracks"))[0]
    page["#tracks button"].click()
    page["#title"].send_keys("gym")
    page["#save"].click()
    file = page.downloaded("segue-playlist.csv")
    page["#clear"].click()
    page.open(file)
    page.shows("seeds", ["Track 170", 'Nobody - Rare, "Ñ"', uri(9999), "Track 30", suggested])
    assert page["#hint"].text == "Use its title: gym"
    assert "tracks used: 3 (0 matched by name); lines not used: 2" in segue("continue", file).err


def test_a_current_playlist1_json(page, tmp_path):
    nothing = {"track": None, "episode": None, "audiobook": None, "localTrack": None, "addedDate": "2026-03-01"}
    song = {"trackName": "Track 170", "artistName": "Artist 14", "albumName": "Album 42", "trackUri": uri(170)}
    episode = {"episodeName": "News", "showName": "Daily", "episodeUri": forms.EPISODE}
    facts = {"lastModifiedDate": "2026-03-02", "collaborators": [], "description": None, "numberOfFollowers": 0}
    mine = {"name": "mine", "items": [nothing | {"track": song}, nothing | {"episode": episode}], **facts}
    (tmp_path / "Playlist1.json").write_text(json.dumps({"playlists": [{"name": "new", "items": [], **facts}, mine]}))
    page.open(tmp_path / "Playlist1.json")
    page.until(page["#choice"].is_displayed)
    page["#choice option:last-child"].click()
    assert page.shows("seeds", ["Track 170"]) and len(page.names("unused")) == 1


def test_a_similar_playlist_opens_beside_mine(page, client):
    names = page.begin(170, 30)
    nearest = client.post("/api/similar", json={"tracks": [uri(170), uri(30)]}).json["playlists"][0]
    page["#playlists button"].click()
    page.shows("inside", [track(number)["name"] for number in LISTS[nearest["id"]]])
    page["#back"].click()
    assert (page["#look"].is_displayed(), page.names("seeds")) == (False, names)


def test_a_double_click_takes_one_song(page):
    def double_click(pane):
        script = "arguments[0].scrollIntoView(); return arguments[0].getBoundingClientRect()"
        place, before = page.browser.execute_script(script, page[f"#{pane} button"]), page.names(pane)
        for count in (1, 2):
            for kind in ("mousePressed", "mouseReleased"):
                event = {"type": kind, "x": place["x"] + 9, "y": place["y"] + 9, "button": "left", "clickCount": count}
                page.browser.execute_cdp_cmd("Input.dispatchMouseEvent", event)
            # Once the list is drawn again, the second click meets another song.
            page.until(lambda: page.names(pane) != before)

    names = page.begin(170, 30, 31)
    suggested = page.names("tracks")[0]
    double_click("tracks")
    assert page.names("seeds") == [*names, suggested]
    double_click("seeds")
    assert page.names("seeds") == [*names[1:], suggested]


def test_undo_spares_a_typed_title(page):
    page.begin(170)
    page["#title"].send_keys("gym")
    page["#undo"].click()
    assert (page.names("seeds"), page.title()) == ([], "gym")
    page["#clear"].click()
    page["#undo"].click()
    assert page.title() == "gym"
    page["#clear"].click()
    page["#title"].send_keys("party")
    page["#undo"].click()
    assert page.title() == "party"


def test_a_hung_server_is_reported_and_a_restarted_one_asked_again(page, tmp_path):
    results = build(tmp_path / "real", synthetic=False)
    with serving(results) as (address, server):
        page.browser.get(address)
        names = page.begin(170, 30, 31)
        assert page["#seeds a"].is_displayed()
        assert page["#seeds a"].get_attribute("href") == f"https://open.spotify.com/track/{170:022d}"
        server.send_signal(signal.SIGSTOP)
        try:
            page["#seeds button"].click()
            page.says("tracks", "Waiting for the server")
        finally:
            server.kill()
    page.says("tracks", "does not answer")
    page.paste(uri(5))
    page.says("import", "does not answer")
    shutil.rmtree(results / "discovery")
    with serving(results, "--port", str(urlsplit(address).port)):
        page.until(lambda: not page["#tracks-status"].text)
        assert page.names("tracks") and page.names("seeds") == names[1:]
        page["#import-status button"].click()
        page.shows("seeds", ["Track 5"])
        page.browser.refresh()
        page.until(lambda: not page["#similar"].is_displayed())


def test_a_near_miss_takes_the_place_of_its_line(page):
    page.paste("Artist 14 - Trakc 170", uri(30))
    page.says("import", "Found 1 of 2 songs. For 1 more")
    page["#near button"].click()
    assert (page.names("seeds"), page.names("near")) == (["Track 170", "Track 30"], [])


def test_more_results_than_ten(page):
    page["#query"].send_keys("track 1")
    page.says("found", "The first 10 of")
    page["#more"].click()
    page.says("found", "The first 60 of")
    assert len(set(page.names("found"))) == 60


def test_after_a_long_import_the_suggestions_are_a_few_keys_away(page):
    names = page.begin(*range(1, 300))
    page.tab_to("#seeds button", presses=8)
    page.press(Keys.ARROW_DOWN, Keys.ENTER)
    assert page.names("seeds") == [names[0], *names[2:]]
    page.tab_to("#tracks button", presses=5)


def test_on_a_phone_an_action_is_confirmed_in_view_and_in_plain_words(page):
    resize(page.browser, 360, 740)
    page.paste("Artist 14 - Unheard Of")
    suggested = page.until(lambda: page.names("tracks"))[0]
    page.until(lambda: page["#playlists-status"].text)
    assert not re.search(r"corpus|\bpid|embedding|ranked by", page["body"].text)
    page["#tracks button"].click()
    notice = page.browser.execute_script("return notice.getBoundingClientRect()")
    assert page["#notice-status"].text == f"Added {suggested}." and 0 < notice["top"] < notice["bottom"] < 740


def test_not_this_one_stays_away_until_it_is_brought_back(page):
    page.begin(170, 30)
    before = page.names("tracks")
    page["#tracks .dismiss"].send_keys(Keys.ENTER)
    page.says("notice", f"{before[0]} will not be suggested.")
    page.until(lambda: page.names("tracks")[:-1] == before[1:])
    assert page.browser.switch_to.active_element == page["#tracks .dismiss"]
    page.browser.refresh()
    page.until(lambda: page.names("tracks")[:-1] == before[1:])
    page["#readmit"].click()
    assert page.shows("tracks", before) and not page["#readmit"].is_displayed()


def test_the_cap_for_each_artist(page):
    def artists():
        return {int(name.split()[1]) // 12 for name in page.names("tracks")}

    page.begin(170, 171)
    assert len(artists()) < 20
    page['#cap option[value="1"]'].click()
    page.until(lambda: len(artists()) == 20)


def test_the_page_says_what_it_makes_of_a_title(page, client):
    page["#title"].send_keys("roadtrip")
    page.says("tracks", 'the title was understood as "road trip"')
    assert page.shows("tracks", expected(client, [], "road trip")[1])
    page["#title"].send_keys(Keys.CONTROL, "a", Keys.NULL, "rockxqzv")
    page.says("tracks", "The title matches nothing well here, so these are merely popular ones.")


def test_on_a_phone_a_link_skips_to_the_suggestions(page):
    resize(page.browser, 360, 740)
    page.begin(*range(1, 100))
    page["#skip"].click()
    assert page.browser.switch_to.active_element == page["#tracks-heading"]

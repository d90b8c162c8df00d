import csv
import shutil

import polars as pl
import pytest
from bs4 import BeautifulSoup
from selenium import webdriver

from segue.app.report import accuracy, published
from tests.support import planned


def page_of(report):
    return BeautifulSoup((report.results.folder / "report.html").read_bytes(), "html.parser")


def text_of(report, selector="body"):
    return " ".join(page_of(report).select_one(selector).get_text(" ").split())


def read_table(report, name):
    with (report.results.folder / f"tables/{name}.csv").open(newline="", encoding="utf-8") as file:
        return list(csv.DictReader(file))


def test_the_headline_is_the_margin_on_large2(report):
    scores = pl.read_csv(report.results.folder / "evaluation/large2/scores.csv").filter(method="switch")
    switch = scores.group_by("category").agg(pl.mean("ndcg"))["ndcg"].mean()
    assert text_of(report, "h2") == f"main beats the paper's hybrid by {1 / switch - 1:.1%} in NDCG"
    assert "\N{MINUS SIGN}100.0% better 0.00 against 1.00" in text_of(report, "#headline")
    for section in ("#headline", "#methods", "#categories"):
        assert "is no leaderboard score, and may shrink" in text_of(report, section)


def test_each_method_meets_its_base(report):
    clicks = report.tables["comparisons"].filter(category="all", metric="clicks")
    assert set(clicks.select("sample", "method", "against", "difference", "verdict").rows()) == {
        ("large2", "main", "switch", -1, "better"),
        ("large2", "main", "tuned", -2, "better"),
        ("large2", "tuned", "switch", 1, "worse"),
        ("large2", "meta_rerank", "switch", 0, "no clear difference"),
        ("large2", "creative", "main", 0, "no clear difference"),
        ("large2", "idf_knn_500", "idf_knn", 2, "worse"),
        ("large1", "theirs", "switch", 1, "worse"),
        ("large1", "theirs", "main", 2, "worse"),
    }


def test_figure_2_pools_the_categories_with_as_many_seeds(report):
    filled = dict(report.results.table("categories").filter(sample="large2").select("category", "filled").rows())
    row = report.tables["figure2"].filter(method="switch", seeds=5)
    assert filled["first5"] > 0
    assert row.select("playlists", "clicks").row(0) == (filled["first5"] + filled["title+first5"], 1)


def test_published_figures_stand_beside_this_runs(report):
    row = next(row for row in read_table(report, "table4") if (row["sample"], row["method"]) == ("large1", "als_mf"))
    assert [row[key] for key in ("clicks", "published_ndcg", "published_clicks")] == ["2.0", "0.3", "3.501"]
    assert row["comparable"] == "false"
    assert "Not comparable." in text_of(report, "#paper")


def test_only_the_full_mpd_is_comparable(report, monkeypatch):
    entries = report.results.table("samples")["entries"][0]
    monkeypatch.setattr(published, "MPD", {"playlists": 300, "entries": entries + 1})
    assert not accuracy.is_full_mpd(report.results)
    monkeypatch.setattr(published, "MPD", {"playlists": 300, "entries": entries})
    assert "not comparable" not in BeautifulSoup(report.html(), "html.parser").select_one("#paper").text.lower()


def test_later_stages_are_shown(report):
    for expected in (
        "learned from 1,234 queries",
        "Overall 62.5%",
        "12.5% of the tracks",
        "0.150 published 0.0% +0.0000",
    ):
        assert expected in text_of(report, "#hybrids")
    for expected in (
        "sif 0.200 ±0.248 0.34",
        "Chance 0.123",
        "seq2seq ahead of sif holds +0.503",
        "75.0% of 4 held-out",
    ):
        assert expected in text_of(report, "#discovery")


def test_examples_mark_hidden_tracks_only(report):
    examples = report.tables["continuations"]
    assert not examples.filter(role="seed")["hit"].any()
    assert examples.filter(role="suggestion")["hit"].all()


def test_names_stay_text(report, awkward_name):
    page = page_of(report)
    assert not page.select("#mine")
    assert {name.text for name in page.select("bdi")} == {awkward_name}
    for table, column in (("continuations", "name"), ("continuations", "artist"), ("discovery_neighbours", "title")):
        assert {row[column] for row in read_table(report, table)} == {f"'{awkward_name}"}


def test_the_page_needs_no_other_file(report):
    page = page_of(report)
    assert [image["src"][:5] for image in page.select("[src]")] == ["data:"] * 3
    assert all(page.select(link["href"]) for link in page.select("[href]"))
    assert "url(" not in page.style.text


def test_ids_alone_and_an_untrained_ranker(build):
    report = build(None, ranker={"trained": False, "reason": "there are too few playlists"})
    text, seconds = text_of(report), dict(report.tables["method_costs"].select("method", "cpu_seconds").rows())
    assert seconds["main"] == 4 < seconds["tuned"]
    assert "main is a fixed blend here: there are too few playlists" in text
    assert "Left out for want of titles: string_match, title_mf, weighted_titles." in text
    assert "was skipped: there are no artist genres" in text
    assert "spotify:track:" in text and "Playlist 007" in text and "None" not in text


def test_empty_samples(build):
    assert text_of(build("short", longest=4), "h2") == "No result: LARGE2 is empty"


def test_synthetic_data_and_missing_intervals(build):
    report = build("few", playlists=40, synthetic=True)
    assert "Synthetic data." in text_of(report, "header")
    assert "too few playlists" in text_of(report, ".cards")
    for file in (report.results.folder / "tables").iterdir():
        assert read_table(report, file.stem)[0]["synthetic"] == "true"


@pytest.mark.skipif(not shutil.which("chromedriver"), reason="needs Chromium and its driver")
def test_the_page_fits_a_phone(report):
    options = webdriver.ChromeOptions()
    options.add_argument("--headless=new")
    options.add_argument("--no-sandbox")
    options.add_experimental_option("mobileEmulation", {"deviceMetrics": {"width": 360, "height": 740}})
    with webdriver.Chrome(options, webdriver.ChromeService(shutil.which("chromedriver"))) as browser:
        browser.get((report.results.folder / "report.html").as_uri())
        browser.execute_script("for (const each of document.querySelectorAll('details')) each.open = true")
        assert browser.execute_script("return document.documentElement.scrollWidth") == 360
        assert browser.execute_script("return [...document.images].every(image => image.naturalWidth)")


def test_the_report_waits_for_every_other_job(tmp_path):
    jobs = planned(tmp_path, "results/demo/report.html")
    assert "write_report" in jobs and jobs == planned(tmp_path)

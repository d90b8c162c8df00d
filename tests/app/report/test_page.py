import csv
import re

import polars as pl
import pytest
from bs4 import BeautifulSoup

from segue.app.report import accuracy, published
from tests.app.browser import DRIVER, chromium, resize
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
    assert re.fullmatch(
        rf"main beats the strongest baseline by {1 / switch - 1:.1%} ±\d+\.\d in NDCG", text_of(report, "h2")
    )
    for expected in ("segue's own method", "NDCG measures", "95% confidence", "Ludewig", "left out of this test"):
        assert expected in text_of(report, "#headline")
    assert "100.0% fewer" in text_of(report, "#methods")
    assert not re.search(r"[\N{MINUS SIGN}+]0\.0+(%|\s)|% better", text_of(report))


def test_main_losing_by_time_to_the_strongest_baseline_and_to_another_system(build):
    samples = {"protocol": "time", "date": "1970-01-11"}
    report = build(
        "pop",
        misses={"main": 5, "item_cf": 0, "switch": 10, "theirs": 1, "creative": 0},
        samples=samples,
        metrics={"measure": "mrr@7"},
        report={"name": "Our editors' lists", "description": "Exported in May."},
        outside="large2",
    )
    assert text_of(report, "h2").startswith("main falls behind the strongest baseline by 83.3%")
    assert text_of(report, "h2").endswith("in MRR@7")
    cards = [" ".join(card.text.split()) for card in page_of(report).select("#headline .card")]
    starts = ("Against item_cf 83.3% lower", "Against theirs 66.7% lower", "Against switch better")
    assert all(card.startswith(start) for card, start in zip(cards, starts, strict=True))
    assert "gained from 1970-01-11 on" in text_of(report, "#headline")
    assert "They count as misses" in text_of(report, "#headline")
    assert re.search("Our editors' lists : 300 playlists .* Exported in May.", text_of(report, "header"))
    assert "10 to 24" in text_of(report, "#categories")
    assert text_of(report, "#examples").count("The first hit is at rank 6.") >= 3
    assert not page_of(report).select("#paper")


def test_costs_name_the_machine_and_the_day(report):
    assert "ran on 1970-01-02, on Z80, with 1 core and 1 GB. They took 1 second of wall" in text_of(report, "#costs")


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
    page = BeautifulSoup(report.html(), "html.parser")
    assert "not comparable" not in page.select_one("#paper").text.lower()


def test_the_full_mpds_counts(build):
    report = build("mpd")
    file = report.results.folder / "evaluation/samples.csv"
    counts = {"playlists": 1_000_000, "entries": 66_346_428, "tracks": 2_262_292}
    whole = pl.col("sample") == "challenge"
    pl.read_csv(file).with_columns(
        pl.when(whole).then(n).otherwise(key).alias(key) for key, n in counts.items()
    ).write_csv(file)
    page = BeautifulSoup(report.html(), "html.parser")
    assert "The Million Playlist Dataset: 1,000,000 playlists" in page.header.text
    assert "can be compared with this run's" in page.select_one("#paper").text
    assert page.select("#paper > details[open]")


def test_later_stages_are_shown(report):
    for expected in (
        "learned from 1,234 queries",
        "Overall 62.5%",
        "12.5% of the tracks",
        "0.150 published 0.0% of lists changed 0.0000",
    ):
        assert expected in text_of(report, "#hybrids")
    for expected in (
        "sif 0.200 ±0.248 0.34",
        "Chance 0.123",
        "seq2seq ahead of sif holds +0.503",
        "75.0% of 4 held-out",
        "an accuracy of 0.53, against the published 0.97",
        "Training lowers the score in “Genre”: seq2seq loses 0.200.",
        "Length is trained in",
        "The commonest titles around each number =1+1",
    ):
        assert expected in text_of(report, "#discovery")


def test_examples_mark_hidden_tracks_only(report):
    examples = report.tables["continuations"]
    assert not examples.filter(role="seed")["hit"].any()
    assert examples.filter(role="suggestion")["hit"].all()


def test_names_stay_text(report, awkward_name):
    page = page_of(report)
    assert not page.select("#mine")
    assert {name.text for name in page.select("bdi")} == {awkward_name, f"The playlist table {awkward_name}"}
    for table, column in (("continuations", "name"), ("continuations", "artist"), ("discovery_neighbours", "title")):
        assert {row[column] for row in read_table(report, table)} == {f"'{awkward_name}"}


def test_the_page_needs_no_other_file(report):
    page = page_of(report)
    assert [image["src"][:5] for image in page.select("[src]")] == ["data:"] * 3
    assert all(page.select(link["href"]) for link in page.select("[href^='#']"))
    assert not page.select("[href]:not(a)")
    assert "url(" not in page.style.text


def test_ids_alone_and_an_untrained_ranker(build):
    report = build(None, ranker={"trained": False, "reason": "there are too few playlists"})
    text, seconds = text_of(report), dict(report.tables["method_costs"].select("method", "cpu_seconds").rows())
    assert seconds["main"] == 2 < seconds["tuned"]
    assert "main is a fixed blend here: there are too few playlists" in text
    assert "Left out for want of titles: string_match, title_mf, weighted_titles." in text
    assert "Its playlists have no titles." in text and "Title, first" not in text
    assert "was skipped: there are no artist genres" in text and "No playlist has a genre here." in text
    assert "spotify:track:" in text and "Playlist 007" in text and "None" not in text


def test_empty_samples(build):
    assert text_of(build("short", longest=4), "h2") == "No result: there is no playlist to test on"


def test_synthetic_data_and_missing_intervals(build):
    report = build("few", playlists=40, synthetic=True)
    assert "Synthetic data." in text_of(report, "header")
    assert "too few playlists" in text_of(report, ".cards")
    for file in (report.results.folder / "tables").iterdir():
        assert read_table(report, file.stem)[0]["synthetic"] == "true"


OVERFLOWING = """return [...document.querySelectorAll(arguments[0])]
    .filter(table => table.scrollWidth > table.clientWidth).map(table => table.ariaLabel)"""


@pytest.mark.skipif(not DRIVER, reason="needs Chromium and its driver")
def test_the_page_fits_a_phone_and_a_sheet_of_paper(report, tmp_path):
    with chromium(tmp_path) as browser:
        resize(browser, 360, 740)
        browser.get((report.results.folder / "report.html").as_uri())
        browser.execute_script("for (const each of document.querySelectorAll('details')) each.open = true")
        assert browser.execute_script("return document.documentElement.scrollWidth") == 360
        assert browser.execute_script("return [...document.images].every(image => image.naturalWidth)")
        assert not browser.execute_script(OVERFLOWING, ".scroll:not(.wide)")
        # A4 within its margins.
        resize(browser, 700, 1000)
        browser.execute_cdp_cmd("Emulation.setEmulatedMedia", {"media": "print"})
        assert not browser.execute_script(OVERFLOWING, ".scroll")


def test_the_report_waits_for_every_other_job(tmp_path):
    jobs = planned(tmp_path, "results/demo/report.html")
    assert "write_report" in jobs and jobs == planned(tmp_path)

"""Invented files of the kinds that people really have, each with its right reading."""

from datetime import UTC, datetime
from pathlib import Path

import polars as pl
import pytest

from segue.errors import InputError
from segue.sources.exports import ChoiceNeededError, read_export
from segue.sources.matching import Matcher
from tests.sources.reading import corpus_from, lists

CASES = Path(__file__).parent / "cases"
KITCHEN = {"Küche": ["Beyoncé - Halo", "Motörhead - Ace of Spades"]}
QUEEN, BLUE_MONDAY = "Bohemian Rhapsody", 'Blue Monday - 12" Version'
SONGS = {
    "7oK9VyNzrYvRFo7nQEYkWN": ("The Killers", "Mr. Brightside"),
    "3AJwUDP919kvQ9QcozQPxg": ("Coldplay", "Yellow"),
    "4sPmO7WMQUAf45kwMOtONw": ("Adele", "Hello"),
    **{
        f"{number:022d}": song
        for number, song in enumerate(
            [
                ("Queen", QUEEN),
                ("Queen", "Under Pressure"),
                ("Coldplay", "Viva La Vida"),
                ("Beyoncé", "Halo"),
                ("Johnny Cash", "Ring of Fire"),
                ("Lionel Richie", "Hello"),
            ]
        )
    },
}


@pytest.fixture(scope="module")
def matcher():
    rows = [(0, track, *song) for track, song in SONGS.items()]
    return Matcher(corpus_from(pl.DataFrame(rows, ["pid", "track_id", "artist_name", "track_name"], orient="row")))


def seeds(matcher, name, **options):
    matches = matcher.match(read_export((CASES / "playlists" / name).read_bytes(), name, **options))
    assert not matches.unused
    return matcher.corpus.describe_tracks(matches.tracks)["name"].to_list()


@pytest.mark.parametrize(
    ("name", "fact", "right"),
    [
        ("track_number.csv", "name", {"Mix": ["Hello", "Halo"], "Gym": ["Stronger", "Titanium"]}),
        (
            "same_title_two_owners.csv",
            "artist",
            {"u1 / Starred": ["Adele", "Sia"], "u2 / Starred": ["Slipknot", "Korn"]},
        ),
        (
            "flat_mpd_no_pid.csv",
            "name",
            {
                "chill": ["Mr. Brightside", "We Found Love"],
                "gym": ["In Too Deep", "Psychosocial"],
                "chill (#2)": ["1979", "Tusk"],
            },
        ),
        ("floats_joined.csv", "uri", {"1": ["12", "13"], "2": ["12", "14"], "3": ["12", "13"]}),
        ("newline_title.csv", "uri", {"1": ["a", "b"]}),
        (
            "nowplaying_backslash.csv",
            "name",
            {"u01 / Kitchen": [QUEEN, '"Heroes"'], "u02 / Late bus": [BLUE_MONDAY, "Lovesong"]},
        ),
        (
            "nowplaying_quotes.csv",
            "name",
            {
                "u01 / Kitchen": [QUEEN, '"Heroes"', 'Eye of the Tiger - From "Rocky III"', "Eat It"],
                "u02 / Late bus": [BLUE_MONDAY, "Lovesong"],
            },
        ),
        (
            "nowplaying_comma.csv",
            "name",
            {
                "u01 / Kitchen": [QUEEN, "Heroes"],
                "u02 / Rainy desk": ['Prelude No. 15 "Raindrop", Op. 28', "Gymnopédie No. 1"],
            },
        ),
        ("excel_cp1252.csv", "uri", KITCHEN),
        ("excel_utf16.txt", "uri", KITCHEN),
        ("dated_rows.csv", "uri", {"1": ["a", "b", "c"], "2": ["a"]}),
    ],
)
def test_tables(name, fact, right):
    assert lists(corpus_from(CASES / "tables" / name), fact) == right


def test_a_list_in_each_row():
    found = lists(corpus_from(CASES / "tables/list_per_row.csv"))
    assert {pid: [uri[14:17] for uri in uris] for pid, uris in found.items()} == {
        "0": ["7oK", "6qn", "68p"],
        "1": ["3Y8", "7oK", "2Mv"],
    }


def test_a_playlist_was_last_edited_by_its_newest_entry():
    edited = corpus_from(CASES / "tables/dated_rows.csv").playlists.collect()["modified_at"][0]
    assert edited == datetime(2021, 3, 3, tzinfo=UTC).timestamp()


@pytest.mark.parametrize(
    ("name", "right"),
    [
        ("stray_quote_and_short_row.csv", ["Mr. Brightside", "Yellow", "Hello"]),
        ("extinf.m3u8", ["Mr. Brightside", QUEEN, "Viva La Vida"]),
        ("apple_playlist.xml", ["Mr. Brightside"]),
        ("apple_text_short_rows.txt", ["Mr. Brightside", "Viva La Vida"]),
        ("apple_text_utf16.txt", ["Mr. Brightside", "Halo"]),
        ("list.xspf", ["Mr. Brightside", QUEEN]),
        ("ytmusic_takeout.csv", ["Mr. Brightside", "Under Pressure"]),
        ("api_reply.json", ["Mr. Brightside"]),
    ],
)
def test_exports(matcher, name, right):
    assert seeds(matcher, name) == right


def test_playlists_are_told_apart_by_id(matcher):
    with pytest.raises(ChoiceNeededError, match=r"3 playlists.*#3 'country' \(id 3\)"):
        seeds(matcher, "three_playlists.csv")
    with pytest.raises(ChoiceNeededError, match="2 playlists named 'country'"):
        seeds(matcher, "three_playlists.csv", playlist="country")
    assert seeds(matcher, "three_playlists.csv", playlist="3") == ["Ring of Fire"]


@pytest.mark.parametrize("name", ["lastfm_headerless.csv", "not_a_playlist.csv"])
def test_a_table_without_a_known_header_is_refused(matcher, name):
    with pytest.raises(InputError, match="no header names a column of tracks"):
        seeds(matcher, name)

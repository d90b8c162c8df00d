import numpy as np
import polars as pl
import pytest

from segue.data.parts import Part, assemble
from segue.sources.exports import read_export
from segue.sources.matching import Matcher
from tests.support import uri

# Id, artist, title, and how many playlists hold it.
TRACKS = [
    (uri(0), "Beyoncé", "Halo", 1),
    (uri(1), "Beyoncé", "Halo", 2),
    (uri(2), "Beyoncé", "Halo - Live", 3),
    (uri(3), "Earth, Wind & Fire", "September - 2018 Remaster", 1),
    (uri(4), "Other", "Halo", 4),
    (uri(5), "!!!", "???", 1),
    ("007", None, None, 1),
    (f"{9:022d}", "Ann - Live", "One", 1),
]


def matcher_of(columns):
    tracks = pl.DataFrame([row[:3] for row in TRACKS], ["track_uri", "artist_name", "track_name"], orient="row")
    lists = [[row[0] for row in TRACKS if row[3] > place] for place in range(4)]
    entries = pl.Series([track for held in lists for track in held])
    part = Part.of(pl.DataFrame({"pid": range(4)}), tracks[columns], np.array(list(map(len, lists))), entries)
    return Matcher(assemble([part]))


MATCHER = matcher_of(["track_uri", "artist_name", "track_name"])


@pytest.mark.parametrize(
    ("text", "expected", "by_name"),
    [
        (uri(0), uri(0), False),
        ("007", "007", False),
        (uri(9), f"{9:022d}", False),
        ("BEYONCE - halo!", uri(1), True),
        ("Beyoncé - Halo (Live)", uri(2), True),
        ("Halo - Beyoncé", uri(1), True),
        ("Beyoncé feat. Someone - Halo", uri(1), True),
        ("Earth Wind and Fire - September", uri(3), True),
        ("!!! - ???", uri(5), True),
        ("Ann - Live - One - Remastered", f"{9:022d}", True),
        (f'Track URI,Track Name,Artist Name(s)\n{uri(77)},September,"Earth\\, Wind & Fire, Guest"', uri(3), True),
        (f"Track URI,Track Name,Artist Name(s)\n{uri(4)},Halo,Beyoncé", uri(4), False),
    ],
)
def test_a_line_finds_its_track(text, expected, by_name):
    (match,) = MATCHER.match(read_export(text.encode())).found
    assert (MATCHER.corpus.track_uris[match.track], match.by_name) == (expected, by_name)


def test_order_repeats_and_unused_lines():
    lines = ["7", uri(4), "what is this", "Other - Halo", "Nobody - Halo", "Other - Nothing", "zzz", uri(0)]
    matches = MATCHER.match(read_export("\n".join(lines).encode()))
    assert MATCHER.corpus.track_uris.gather(matches.tracks).to_list() == [uri(4), uri(4), uri(0)]
    assert [line.line for line in matches.unused] == [1, 3, 5, 6, 7]


def test_a_corpus_without_names_and_an_empty_export():
    matches = matcher_of(["track_uri"]).match(read_export(b"Other - Halo"))
    assert (matches.found, matches.unused) == ([], [(1, "Other - Halo", "not in the corpus")])
    assert MATCHER.match(read_export(b"")).found == []


@pytest.mark.parametrize(("album", "track"), [("LIVE", 1), ("Hits", 0), ("Other", 0), ("", 0)])
def test_the_album_tells_two_releases_apart(album, track):
    uris = pl.Series([uri(0), uri(1), uri(0)])
    tracks = pl.DataFrame(
        {"track_uri": uris[:2], "artist_name": "Ann", "track_name": "One", "album_name": ["Hits", "Live"]}
    )
    matcher = Matcher(assemble([Part.of(pl.DataFrame({"pid": [0, 1]}), tracks, np.array([2, 1]), uris)]))
    export = read_export(f"Track name,Artist name,Album\nOne,Ann,{album}\n".encode())
    assert matcher.match(export).tracks.tolist() == [track]

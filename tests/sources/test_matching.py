import numpy as np
import polars as pl
import pytest

from segue.data.parts import Part, assemble
from segue.sources import song_finder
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


def matcher_with(*songs):
    """Each song is "artist | title", and the earlier ones are the more played."""
    names = [song.split(" | ") for song in songs]
    tracks = pl.DataFrame(names, ["artist_name", "track_name"], orient="row")
    tracks = tracks.with_columns(track_uri=pl.Series([uri(number) for number in range(len(songs))]))
    lengths = np.arange(1, min(len(songs), 40) + 1)
    lengths[-1] = len(songs)
    entries = tracks["track_uri"].gather(np.concatenate([np.arange(length) for length in lengths]))
    return Matcher(assemble([Part.of(pl.DataFrame({"pid": range(len(lengths))}), tracks, lengths, entries)]))


SPELLINGS = {
    "Goo Goo Dolls - Iris": "The Goo Goo Dolls | Iris",
    "Beatles - Hey Jude": "The Beatles | Hey Jude - Remastered 2015",
    "The Eagles - Hotel California": "Eagles | Hotel California - Remastered",
    "Smashing Pumpkins - 1979": "The Smashing Pumpkins | 1979",
    "The Jimi Hendrix Experience - All Along the Watchtower": "Jimi Hendrix | All Along the Watchtower",
    "David Bowie & Queen - Under Pressure": "Queen | Under Pressure - Remastered 2011",
    "Gary Jules, Michael Andrews - Mad World": "Michael Andrews | Mad World",
    "The Rolling Stones - Satisfaction": "The Rolling Stones | (I Can't Get No) Satisfaction - Mono / Remastered 2002",
    "Guns and Roses - Knocking on Heavens Door": "Guns N' Roses | Knockin' On Heaven's Door",
    "ACDC - TNT": "AC/DC | T.N.T.",
    "Pink - So What (Official Video)": "P!nk | So What",
    "SaltNPepa - Push It": "Salt-N-Pepa | Push It",
    "Bob Marley - Jammin": "Bob Marley & The Wailers | Jamming",
    "Dave Matthews - Crush": "Dave Matthews Band | Crush",
    "Ben - Duet": "Ann; Ben | Duet",
    "Guest x Earth, Wind & Fire - September": "Earth, Wind & Fire | September",
    "Ann - Tale, Part II": "Ann | Tale (Pt. 2)",
}
OTHERS = [
    "Logic | Under Pressure",
    "Tears For Fears | Mad World",
    "David Bowie | Heroes",
    "Ann | Tale (Pt. 1)",
    "Ann | Legions (War)",
    "Ann | Legions (Aftermath)",
    "Ann | Sin",
    "Hank Williams, Jr. | Family Tradition",
    "Cy & His Orchestra | Stardust",
]
SONGS = [*OTHERS, *SPELLINGS.values()]
SPELLED = matcher_with(*SONGS)


def match(*lines, matcher=SPELLED):
    return matcher.match(read_export("\n".join(lines).encode()))


def test_names_match_however_people_write_them():
    assert [SONGS[track] for track in match(*SPELLINGS).tracks] == list(SPELLINGS.values())


@pytest.mark.parametrize(
    "line",
    [
        "Ann - Tale (Pt. 3)",
        "Ann - Tale",
        "Ann - Legions (Peace)",
        "Ann - Legions",
        "Ann - Sing",
        "Ann - Sin (Reprise)",
        "Eagles - Mad World",
        "Hank Williams - Family Tradition",
        "Di & His Orchestra - Stardust",
        "Beatles - Hey Dude",
    ],
)
def test_another_song_is_never_taken(line):
    assert match(line).found == []


@pytest.mark.parametrize(
    ("line", "meant"),
    [
        ("Beatles - Hey Jdue", ["Beatles - Hey Jude"]),
        ("Beetles - Hey Jude", ["Beatles - Hey Jude"]),
        ("Weatles - Hey Jud", ["Beatles - Hey Jude"]),
        ("Rolling Stones - Satisfation", ["The Rolling Stones - Satisfaction"]),
        ("Beatles - Yesterday", []),
        ("Nobody - Hey Jude", []),
    ],
)
def test_a_typo_gets_near_misses(line, meant):
    matches, songs = match(line), [SPELLINGS[each] for each in meant]
    assert (matches.found, [SONGS[track] for track in matches.near_misses[0]]) == ([], songs)
    offers = "".join(f'; did you mean "{song.replace("|", "-")}"?' for song in songs)
    assert matches.unused[0].reason == f"not in the corpus{offers}"


def test_an_unmatched_line_keeps_its_artist():
    def artists(*lines):
        names = SPELLED.corpus.artists.collect()["name"]
        return [names[artist] if artist >= 0 else None for artist in match(*lines).artists]

    lines = ["Beatles - New", "Guest feat. Pink - New", "Nobody - Queen", "Cy - New", "ACDC - TNT", uri(0), uri(999)]
    assert artists(*lines) == ["The Beatles", "P!nk", None, None, "AC/DC", "Logic", None]
    assert artists("New - Queen", "Newer - Eagles") == ["Queen", "Eagles"]


def test_namesakes_are_not_paired_with_every_line(monkeypatch):
    heights, best = [], song_finder._best
    monkeypatch.setattr(song_finder, "_best", lambda pairs: heights.append(len(pairs)) or best(pairs))
    matches = match(*["Ann - Intro", "Ann - Intro (Live)"] * 100, matcher=matcher_with(*["Ann | Intro"] * 300))
    assert matches.tracks.tolist() == [0] * 200
    assert max(heights) <= 200 * len(song_finder.AGREEMENTS)

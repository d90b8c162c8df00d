import json

import pytest

from segue.errors import InputError
from segue.sources.exports import LARGEST_EXPORT, MOST_TRACKS, read_export
from tests.app import forms
from tests.support import uri

A, B = f"{1:022d}", f"{2:022d}"
LOCAL = "spotify:local:Me:Tape:Demo:90"
EXPORTIFY = (
    '"Track URI","Track Name","Artist URI(s)","Artist Name(s)","Album URI"\n'
    f'"{uri(1)}","One","spotify:artist:{A}","Ann","spotify:album:{A}"\n"{LOCAL}","Demo","","Me",""\n'
    f'"{uri(2)}","Two, too","spotify:artist:{B}","Bob","spotify:album:{B}"\n'
)
ROWS = EXPORTIFY.partition("\n")[2]
TUNE = (
    "Track name,Artist name,Album,Playlist name,Type,ISRC,Spotify - id\n"
    f'One,Ann,X,Run,Playlist,I,{A}\n"Two, too",Bob,Y,Run,Playlist,J,{B}\n'
)


def account(*names):
    items = [
        {"track": {"trackName": "One", "artistName": "Ann", "trackUri": uri(1)}, "episode": None},
        {"track": None, "localTrack": {"uri": LOCAL}},
        {"track": None, "episode": {"episodeName": "Talk"}},
        {"track": {"trackName": "Two, too", "artistName": "Bob", "trackUri": uri(2)}},
    ]
    return json.dumps({"playlists": [{"name": name, "items": items} for name in names]})


@pytest.mark.parametrize(
    ("text", "title", "skipped"),
    [
        (EXPORTIFY, None, ["local file"]),
        ("\ufeffMy list\r\n\r\n" + EXPORTIFY.replace('","', '";"').replace("\n", "\r\n\r\n"), None, ["local file"]),
        ("URI du titre,Nom du titre,URI de l'artiste,Nom de l'artiste,URI de l'album\n" + ROWS, None, ["local file"]),
        ("Track-URI,Track-Name,Künstler-URI(s),Künstlername(n),Album-URI\n" + ROWS, None, ["local file"]),
        (f'SPOTIFY ID,Track Name,Album Name,Artist Name(s)\n{A},One,undefined,Ann\n{B},"Two, too",,Bob', None, []),
        (TUNE, "Run", []),
        (f'Spotify - id,Artist name,Track name\n{A},Ann,One\n{B},Bob,"Two, too"', None, []),
        (account("Run"), "Run", ["local file", "episode"]),
    ],
)
def test_every_export_gives_the_same_tracks(text, title, skipped):
    export = read_export(text.encode())
    assert [track[2:5] for track in export.tracks] == [(uri(1), "Ann", "One"), (uri(2), "Bob", "Two, too")]
    assert (export.title, [line.reason for line in export.skipped]) == (title, skipped)


@pytest.mark.parametrize("form", [name for name in forms.WITH_IDS if name not in ("links", "URIs under a heading")])
def test_every_export_keeps_all_names_even_those_that_look_like_a_header(form):
    tracks = [{"uri": uri(n), "name": name, "artist": "Ann", "album": "Hits"} for n, name in enumerate(["One", "Name"])]
    found = read_export(forms.WITH_IDS[form](tracks).encode()).tracks
    assert [(t.uri, t.title, t.artist.partition(";")[0], t.album) for t in found] == [(*t.values(),) for t in tracks]


def test_another_services_ids_are_not_used():
    export = read_export(b"Track name,Artist name,Apple - id\nOne,Ann,123\n")
    assert export.tracks == [(2, "Ann - One", None, "Ann", "One", None)]


def test_pasted_lines():
    lines = [
        "My road trip",
        f"https://open.spotify.com/intl-de/track/{A}?si=abc",
        "",
        f"{uri(1)}, {uri(2)}",
        B,
        "007",
        "3. Earth, Wind & Fire \u2013 September - Live",
        f"https://open.spotify.com/playlist/{A}",
        f"spotify:episode:{A}",
        "https://spotify.link/abc",
        uri(1)[:-1],
    ]
    export = read_export("\r\n".join(lines).encode())
    assert [(track.line, *track[2:5]) for track in export.tracks] == [
        (2, uri(1), None, None),
        (4, uri(1), None, None),
        (4, uri(2), None, None),
        (5, uri(2), None, None),
        (6, "007", None, None),
        (7, None, "Earth, Wind & Fire", "September - Live"),
    ]
    assert [(line.line, line.reason.split(":")[0]) for line in export.skipped] == [
        (1, "not understood"),
        (8, "playlist link"),
        (9, "episode"),
        (10, "short link"),
        (11, "a Spotify id has 22 letters and digits"),
    ]


@pytest.mark.parametrize(
    ("text", "count"),
    [
        ("", 0),
        (f"{uri(1)},{uri(2)}\n{uri(2)},{uri(1)}", 4),
        (f"Ann\tOne\n{uri(1)}\tnice", 2),
        ("Tyler, The Creator - Song\nCrosby, Stills - Title\nAnn - One", 3),
        ("Ann\tOne\nBob\tName", 2),
        ("Tracklist\nAnn; Bob - One\nCy - Two, too", 3),
        ("Pink Floyd\tTime\nAnn\tOne", 2),
        ("id,title\n7,One\n8,Two", 2),
        ("Me - Song.mp3 is great\n10,000 Maniacs - Like the Weather", 2),
        ("Ann - One, Title\nBob - Two", 2),
        ('"Weird Al - Eat It\nAnn - One', 2),
    ],
)
def test_pasted_lines_are_not_taken_for_a_table(text, count):
    assert len(read_export(text.encode()).tracks) == count


@pytest.mark.parametrize("text", [account("Run", "Sleep"), TUNE + f"Three,Cy,Z,Sleep,Playlist,K,{A}\n"])
def test_one_of_several_playlists(text):
    with pytest.raises(InputError, match=r"2 playlists.*#1 'Run', #2 'Sleep'"):
        read_export(text.encode())
    with pytest.raises(InputError, match="no playlists named 'Gym'"):
        read_export(text.encode(), playlist="Gym")
    assert [read_export(text.encode(), playlist=name).title for name in ("sleep", "#1")] == ["Sleep", "Run"]


@pytest.mark.parametrize(
    ("data", "message"),
    [
        (b"x" * (LARGEST_EXPORT + 1), "limit of .* bytes"),
        (b"a\n" * (MOST_TRACKS + 1), "limit of 20,000 tracks"),
        (b"PK\3\4", "unpack"),
        (account("Run")[:-9].encode(), "not a whole Playlist1.json"),
        (TUNE.replace('"', "").encode(), "row 3: 8 cells"),
        (b"Track name,Album\nOne,X\n", "needs a column of track URIs"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_bad_exports(data, message):
    with pytest.raises(InputError, match=f"mine.csv.*{message}"):
        read_export(data, "mine.csv")

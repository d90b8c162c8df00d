import io
import json
import plistlib

import polars as pl
import pytest

from segue.errors import InputError
from segue.sources.exports import read_export
from tests.support import uri

SONGS = [("Niño", "Très tôt"), ("Søren", "Two, too")]
API_TRACKS = [
    {"type": "track", "track": True, "episode": False, "uri": uri(n), "name": title, "artists": [{"name": artist}]}
    for n, (artist, title) in enumerate(SONGS)
]
API_PAGE = {"items": [{"track": track} for track in API_TRACKS], "total": 2, "next": None}
APPLE = {
    "Tracks": {
        "5": {"Artist": "Søren", "Name": "Two, too"},
        "6": {"Name": "Unlisted"},
        "7": {"Artist": "Niño", "Name": "Très tôt"},
    },
    "Playlists": [
        {"Name": "Library", "Master": True, "Playlist Items": [{"Track ID": 6}]},
        {"Name": "Run", "Playlist Items": [{"Track ID": 7}, {"Track ID": 5}]},
    ],
}
FORMS = {
    "M3U": '#EXTM3U\n#EXTINF:1 logo="a,b",Niño - Très tôt\na.mp3\n\n#EXTINF:-1,Two, too\n#EXTART:Søren\nb.mp3',
    "M3U of paths": "C:\\Music\\Niño\\Hits\\01 Très tôt.mp3\n../02 - Søren - Two, too.flac\n",
    "M3U of links": "#EXTM3U\nfile:///m/Ni%C3%B1o%20-%20Tr%C3%A8s%20t%C3%B4t.mp3\n#EXTINF:1,Søren - Two, too\nhttp://x/1",
    "XSPF": '<?xml version="1.0" encoding="UTF-8"?><playlist xmlns="http://xspf.org/ns/0/"><trackList>'
    + "".join(f"<track><title>{title}</title><creator>{artist}</creator></track>" for artist, title in SONGS)
    + "</trackList></playlist>",
    "JSPF": {
        "playlist": {
            "title": "Run",
            "track": [{"creator": a, "title": t, "location": ["http://x/1"]} for a, t in SONGS],
        }
    },
    "Apple's XML": plistlib.dumps(APPLE).decode(),
    "a page": API_PAGE,
    "pages": [API_PAGE | {"items": [item]} for item in API_PAGE["items"]],
    "a playlist": {"name": "Run", "tracks": API_PAGE},
    "a newer playlist": {"name": "Run", "items": {"items": [{"item": track} for track in API_TRACKS]}},
    "several tracks": {"tracks": API_TRACKS},
    "a list": [{"artist": artist, "title": title} for artist, title in SONGS],
    "numbered": 'Track,Title,Artist\n1,Très tôt,Niño\n2,"Two, too",Søren\n',
    "dated": 'Name,Artist,Date Added\nTrès tôt,Niño,02/01/2021\n"Two, too",Søren,01/01/2021\n',
    "lines": "Niño - Très tôt\nSøren - Two, too",
}


@pytest.mark.parametrize("form", FORMS)
@pytest.mark.parametrize(("encoding", "end"), [("utf-8", "\n"), ("utf-16", "\r\n"), ("cp1252", "\r")])
def test_every_form_gives_the_same_songs(form, encoding, end):
    text = FORMS[form] if isinstance(FORMS[form], str) else json.dumps(FORMS[form], indent=1, ensure_ascii=False)
    export = read_export(text.replace("\n", end).encode(encoding))
    assert ([track[3:5] for track in export.tracks], export.skipped) == (SONGS, [])


def test_parquet():
    pl.DataFrame({"playlist_id": [1, 2, 2], "track_id": [7, 8, 9]}).write_parquet(data := io.BytesIO())
    assert [track.uri for track in read_export(data.getvalue(), playlist="2").tracks] == ["8", "9"]


def test_rows_in_json_keep_their_playlists_apart():
    rows = "".join(
        json.dumps({"playlist_id": pid, "track_id": track}) + "\n" for pid, track in [(1, 7), (2, 8), (1, 9)]
    )
    with pytest.raises(InputError, match="2 playlists"):
        read_export(rows.encode())
    assert [track.uri for track in read_export(rows.encode(), playlist="1").tracks] == ["7", "9"]


def test_a_reply_says_what_it_lacks():
    others = [{"track": None}, {"track": {"uri": f"spotify:episode:{0:022d}", "name": "Talk"}}]
    export = read_export(json.dumps({"items": API_PAGE["items"] + others, "total": 250}).encode())
    assert [line.reason for line in export.skipped] == ["no track", "episode"]
    assert "only 4 of the playlist's 250 items" in export.remarks[1]


def test_a_whole_link_saves_a_row_that_cannot_be_parsed():
    export = read_export(f'Track URI,Track Name,Label\n{uri(1)},"One,"a","b",c\n{uri(2)},Two,x\n'.encode())
    assert [track.uri for track in export.tracks] == [uri(1), uri(2)]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("Dear Ann,\nthank you for the tape.\nYours, Bob", "no format"),
        ("[playlist]\nFile1=a.mp3\nTitle1=Ann - One\nVersion=2", "no format"),
        ("<!DOCTYPE html>\n<title>Ann - One</title>", "no format"),
        ('<?xml version="1.0"?><rss><item>Ann - One</item></rss>', "no format"),
        ("- artist: Ann\n  title: One\n- artist: Bob\n  title: Two", "no format"),
        ('{"name": "segue", "version": 1}', "no format"),
        ('{"error": {"status": 401, "message": "The access token expired"}}', "token expired"),
        (json.dumps({"items": [{"name": "Run", "uri": f"spotify:playlist:{0:022d}"}]}), "without their tracks"),
        ("id,amount\n1,3.5\n2,4", "needs a column of track"),
        ("item,price\nBread,3", "needs a column of track"),
        ("%PDF-1.7", "a document"),
        ("ID3\3\0\0", "not text"),
        ("Ann,One\nBob,Two", "no header"),
        ("Ann\tHits\tOne\nBob\tHits\tTwo", "no header"),
        ("Video ID,Playlist Video Creation Timestamp\naaaaaaaaaaa,2021-01-01T00:00:00+00:00", "no header"),
        (FORMS["XSPF"][:-20], "not a whole playlist in XSPF"),
        ('<!DOCTYPE p [<!ENTITY a "b">]><playlist>&a;</playlist>', "entities"),
    ],
)
def test_other_files_are_refused_as_such(text, message):
    with pytest.raises(InputError, match=message):
        read_export(text.encode())

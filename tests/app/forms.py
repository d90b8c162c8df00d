"""Tracks written out in each form that users have them in. A track has a uri, name, artist and album."""

import csv
import io
import json

TITLE = "road trip"
LOCAL = "spotify:local:Me:Tape:Demo:90"
EPISODE = f"spotify:episode:{0:022d}"
ALBUM = f"spotify:album:{0:022d}"
ARTIST = f"spotify:artist:{0:022d}"
JAPANESE = "トラックURI,トラック名,アーティストURI,アーティスト名,アルバムURI,アルバム名"


def table(header, rows, **dialect):
    text = io.StringIO()
    csv.writer(text, **dialect).writerows([header.split(","), *rows])
    return text.getvalue()


def bare(track):
    return track["uri"].rpartition(":")[2]


def exportify_app(tracks, header="Track URI,Track Name,Artist URI(s),Artist Name(s),Album URI,Album Name", **dialect):
    rows = [(t["uri"], t["name"], ARTIST, t["artist"].replace(",", r"\,"), ALBUM, t["album"]) for t in tracks]
    return table(header, rows, quoting=csv.QUOTE_ALL, **dialect)


def from_a_spreadsheet(tracks):
    others = [{"uri": uri, "name": "Demo", "artist": "Me", "album": ""} for uri in (LOCAL, EPISODE)]
    header = "URI DU TITRE,NOM DU TITRE,URI DE L'ARTISTE,NOM DE L'ARTISTE,URI DE L'ALBUM,NOM DE L'ALBUM"
    rows = exportify_app(tracks[:1] + others + tracks[1:], header, delimiter=";").replace("\r\n", "\r\n;;;;;\r\n")
    return f"\ufeff{TITLE};;;;;\r\n\r\n{rows}"


def exportify_net(tracks, column="Track URI", id_of=lambda track: track["uri"]):
    rows = [(id_of(t), t["name"], t["album"], f"{t['artist']};Guest", "undefined") for t in tracks]
    return "\ufeff" + table(f"{column},Track Name,Album Name,Artist Name(s),Genres", rows)


def tune_my_music(tracks, service="Spotify", id_of=bare, titles=(TITLE,)):
    rows = [(t["name"], t["artist"], t["album"], title, "Playlist", "", id_of(t)) for title in titles for t in tracks]
    return table(f"Track name,Artist name,Album,Playlist name,Type,ISRC,{service} - id", rows)


def account_data(tracks):
    keys = {"trackName": "name", "artistName": "artist", "albumName": "album", "trackUri": "uri"}
    items = [{"track": {key: track[fact] for key, fact in keys.items()}} for track in tracks]
    items.insert(1, {"track": None, "localTrack": {"uri": LOCAL}})
    return json.dumps({"playlists": [{"name": TITLE, "items": items}]})


def uris(tracks):
    return "".join(f"{track['uri']}\n" for track in tracks)


WITH_IDS = {
    "exportify.app": exportify_app,
    "exportify.app, from a French spreadsheet": from_a_spreadsheet,
    "exportify.app, in Japanese": lambda tracks: exportify_app(tracks, JAPANESE),
    "exportify.net": exportify_net,
    "exportify.net, older": lambda tracks: exportify_net(tracks, "Spotify ID", bare),
    "TuneMyMusic": tune_my_music,
    "account data": account_data,
    "links": lambda tracks: "".join(f"https://open.spotify.com/intl-de/track/{bare(t)}?si=1\n" for t in tracks),
    "URIs under a heading": lambda tracks: f"Summer2019\n\n{uris(tracks)}",
}
NAMES_ALONE = {
    "TuneMyMusic, another service's ids": lambda tracks: tune_my_music(tracks, "Apple", lambda _: "1440"),
    "artist - title": lambda tracks: "".join(f"{t['artist']} - {t['name']}\n" for t in tracks),
}

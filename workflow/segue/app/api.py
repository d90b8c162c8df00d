"""The page and its JSON API. No request names a file, and none changes anything."""

import re
from collections.abc import Sequence
from dataclasses import replace
from typing import Any

import msgspec
import numpy as np
from flask import Flask, Response, abort, request
from flask.typing import ResponseReturnValue
from werkzeug.exceptions import HTTPException, RequestEntityTooLarge

from segue.app.advisor import FORMAT, Advisor, Answer
from segue.app.catalogue import NoSuchPlaylistError
from segue.app.formats import as_csv
from segue.app.live import Live
from segue.app.messages import Asked, ByPlaylist, Continued
from segue.app.openapi import description
from segue.app.question import LONGEST_PLAYLIST, NO_EXPORT, Question, check_count, check_text, described
from segue.app.saving import Playlist, Track
from segue.data.ranking import DEPTH
from segue.errors import InputError
from segue.recommending import RULE_KEYS
from segue.sources.exports import (
    LARGEST_EXPORT,
    LONGEST_TEXT,
    MOST_TRACKS,
    ChoiceNeededError,
    Export,
    listed_export,
    read_export,
)

LOOPBACK = ("localhost", "127.0.0.1", "::1")
LIMITS = {"tracks": MOST_TRACKS, "title": LONGEST_TEXT, "n": DEPTH, "length": LONGEST_PLAYLIST, "bytes": LARGEST_EXPORT}
HEADERS = {
    "Content-Security-Policy": "default-src 'self'; base-uri 'none'; form-action 'none'; frame-ancestors 'none'",
    "X-Content-Type-Options": "nosniff",
    "Referrer-Policy": "no-referrer",
}


def create_app(source: Advisor | Live, hosts: Sequence[str] = ()) -> Flask:
    """`hosts` are the names that it answers to, besides loopback's. A request keeps the advisor that it began with."""
    app = Flask(__name__)
    app.config["MAX_CONTENT_LENGTH"] = LARGEST_EXPORT
    app.register_error_handler(InputError, _refusal)
    app.register_error_handler(HTTPException, _http_error)
    app.after_request(_guarded)
    live = source if isinstance(source, Live) else Live(source)
    names = {name.strip("[]").lower() for name in (*LOOPBACK, *hosts)}

    # Flask's TRUSTED_HOSTS cannot hold an IPv6 address.
    @app.before_request
    def check_host() -> None:
        # A load balancer asks for health by a bare address, and learns nothing of the data.
        if request.endpoint != "health" and re.sub(r":\d+$", "", request.host).strip("[]").lower() not in names:
            abort(400, "this server does not answer to that host name; start it with --allow-host NAME")

    @app.get("/")
    def page() -> Response:
        return app.send_static_file("index.html")

    @app.get("/api/health")
    def health() -> dict[str, Any]:
        return _document(live.advisor, status="stale" if live.is_stale else "ok")

    @app.get("/api/openapi.json")
    def openapi() -> dict[str, Any]:
        return description()

    @app.get("/api/info")
    def info() -> dict[str, Any]:
        corpus = (advisor := live.advisor).catalogue.corpus
        counts = {"playlists": corpus.size, "tracks": len(corpus.track_counts), "artists": corpus.artist_count}
        return _document(
            advisor, **counts, method=advisor.recommender.method, similar=_has_index(advisor), limits=LIMITS
        )

    @app.get("/api/tracks")
    def search_tracks() -> dict[str, Any]:
        catalogue, (query, n) = (advisor := live.advisor).catalogue, _searched()
        linked = advisor.matcher.match(listed_export([query])).tracks
        tracks, total, corrected = catalogue.track_search.find(query, n).after(linked, n)
        return _document(advisor, tracks=catalogue.tracks(tracks).to_dicts(), total=total, corrected=corrected)

    @app.get("/api/playlists")
    def search_playlists() -> dict[str, Any]:
        catalogue = (advisor := live.advisor).catalogue
        playlists, total, corrected = catalogue.playlist_search.find(*_searched())
        return _document(advisor, playlists=catalogue.playlists(playlists).to_dicts(), total=total, corrected=corrected)

    @app.get("/api/playlists/<int:playlist>")
    def show_playlist(playlist: int) -> dict[str, Any]:
        catalogue = (advisor := _of_version(live.advisor, request.args.get("version"))).catalogue
        if playlist >= catalogue.corpus.size:
            abort(404, f"the playlists' ids end at {catalogue.corpus.size - 1}")
        ids = np.array([playlist])
        tracks = catalogue.tracks(catalogue.sequences(ids).ids)
        return _document(advisor, **catalogue.playlists(ids).row(0, named=True), tracks=tracks.to_dicts())

    @app.get("/api/recommendations")
    def recommendations() -> ResponseReturnValue:
        lists = {key: request.args.getlist(key) for key in ("exclude", "only") if key in request.args}
        given = {key: value for key, value in request.args.items() if key != "format"} | lists
        try:
            asked = msgspec.convert(given, ByPlaylist, strict=False)
        except msgspec.ValidationError as error:
            raise InputError(f"these are not the parameters that this address takes: {error}") from None
        return _reply(
            live.advisor.continuation(Question(NO_EXPORT, asked.n, playlist_id=asked.playlist_id, rules=_rules(asked)))
        )

    @app.post("/api/match")
    def match() -> dict[str, Any]:
        advisor, export = live.advisor, read_export(request.get_data(), playlist=request.args.get("playlist"))
        found = described(advisor.matcher.match(export), advisor.catalogue)
        return _document(advisor, export_title=export.title, **found)

    @app.post("/api/export")
    def export() -> Response:
        return _download(_decoded(Playlist).as_csv(), "playlist")

    @app.post("/api/continue")
    def continuation() -> ResponseReturnValue:
        asked = _decoded(Continued)
        return _reply(live.advisor.continuation(replace(_question(asked, 20), rules=_rules(asked))))

    @app.post("/api/similar")
    def similar() -> ResponseReturnValue:
        return _reply(live.advisor.similar(_question(_decoded(Asked), 10)))

    return app


def _document(advisor: Advisor, **content: object) -> dict[str, Any]:
    synthetic = advisor.catalogue.corpus.origin.synthetic
    return {"format": FORMAT, "synthetic": synthetic, "version": advisor.version.name, **content}


def _of_version(advisor: Advisor, name: str | None) -> Advisor:
    """A playlist's number means another playlist in another version."""
    for each in (advisor, advisor.discoverer):
        if name in (None, each.version.name):
            return each
    abort(410, "the playlists have been updated since this one was listed; search again")


def _has_index(advisor: Advisor) -> bool:
    try:
        return advisor.discoverer.index is not None
    except InputError:
        return False


def _searched() -> tuple[str, int]:
    return check_text("the search", request.args.get("q", "")), check_count(_number(request.args.get("n", "10")))


def _number(text: str) -> int:
    try:
        return int(text)
    except ValueError:
        raise InputError("n must be a whole number") from None


def _decoded[Body](kind: type[Body]) -> Body:
    try:
        return msgspec.json.decode(request.get_data(), type=kind)
    except (msgspec.DecodeError, UnicodeDecodeError) as error:
        raise InputError(f"the request is not the JSON object that this address takes: {error}") from None


def _rules(asked: Continued | ByPlaylist) -> dict[str, Any]:
    return {key: getattr(asked, key) for key in RULE_KEYS}


def _question(asked: Asked, n: int) -> Question:
    n = n if asked.n is None else asked.n
    if asked.playlist_id is not None:
        if any(each is not None for each in (asked.text, asked.tracks, asked.title, asked.length, asked.positions)):
            raise InputError("playlist_id names a whole playlist; leave out text, tracks, title, length and positions")
        return Question(NO_EXPORT, n, playlist_id=str(asked.playlist_id))
    if asked.text is None:
        export = _listed(asked.tracks or [])
    elif asked.tracks is None:
        export = read_export(asked.text.encode(), playlist=asked.playlist)
    else:
        raise InputError("give either text or tracks, not both")
    return Question(export, n, asked.title, asked.length, asked.positions)


def _listed(tracks: list[str | Track | None]) -> Export:
    """A track is an id or a link, or else an object that has names too."""
    export = listed_export(track.uri if isinstance(track, Track) else track for track in tracks)
    for place, track in enumerate(tracks):
        if isinstance(track, Track):
            artist, title, album = (name and name[:LONGEST_TEXT] for name in (track.artist, track.name, track.album))
            text = " - ".join(filter(None, (artist, title))) or export.tracks[place].text
            export.tracks[place] = export.tracks[place]._replace(text=text, artist=artist, title=title, album=album)
    return export


def _reply(answer: Answer) -> ResponseReturnValue:
    wanted = request.args.get("format", "json")
    if wanted == "json":
        return answer.document()
    if wanted != "csv":
        raise InputError("the format must be json or csv")
    return _download(as_csv(answer), answer.kind)


def _download(csv: str, name: str) -> Response:
    # Without the byte order mark, Excel garbles accents.
    response = Response(csv.encode("utf-8-sig"), mimetype="text/csv")
    response.headers.set("Content-Disposition", "attachment", filename=f"segue-{name}.csv")
    return response


def _refusal(error: InputError) -> ResponseReturnValue:
    choices = {"choices": error.names} if isinstance(error, ChoiceNeededError) else {}
    return {"error": str(error)} | choices, 404 if isinstance(error, NoSuchPlaylistError) else 400


def _http_error(error: HTTPException) -> ResponseReturnValue:
    too_large = isinstance(error, RequestEntityTooLarge)
    cause = f"the request is over the limit of {LARGEST_EXPORT:,} bytes" if too_large else error.description
    headers = [header for header in error.get_headers() if header[0] != "Content-Type"]
    return {"error": cause}, error.code or 500, headers


def _guarded(response: Response) -> Response:
    response.headers.update(HEADERS)
    return response

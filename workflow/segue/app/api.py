"""The page and its JSON API. No request names a file, and none changes anything."""

import re
from collections.abc import Sequence
from typing import Any, TypeVar

import msgspec
import numpy as np
from flask import Flask, Response, abort, request
from flask.typing import ResponseReturnValue
from werkzeug.exceptions import HTTPException, RequestEntityTooLarge

from segue.app.advisor import FORMAT, Advisor, Answer
from segue.app.formats import as_csv
from segue.app.question import LONGEST_PLAYLIST, Question, check_count, check_text, described
from segue.app.saving import Playlist, Track
from segue.app.search import Found
from segue.data.ranking import DEPTH
from segue.errors import InputError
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

Body = TypeVar("Body")


class Asked(msgspec.Struct, forbid_unknown_fields=True):
    text: str | None = None
    playlist: str | None = None
    tracks: list[str | Track | None] | None = None
    title: str | None = None
    length: int | None = None
    positions: list[int] | None = None
    n: int | None = None


def create_app(advisor: Advisor, hosts: Sequence[str] = ()) -> Flask:
    """`hosts` are the names that it answers to, besides loopback's."""
    app = Flask(__name__)
    app.config["MAX_CONTENT_LENGTH"] = LARGEST_EXPORT
    app.register_error_handler(InputError, _refusal)
    app.register_error_handler(HTTPException, _http_error)
    app.after_request(_guarded)
    catalogue, names = advisor.catalogue, {name.strip("[]").lower() for name in (*LOOPBACK, *hosts)}

    # Flask's TRUSTED_HOSTS cannot hold an IPv6 address.
    @app.before_request
    def check_host() -> None:
        if re.sub(r":\d+$", "", request.host).strip("[]").lower() not in names:
            abort(400, "this server does not answer to that host name; start it with --allow-host NAME")

    def document(**content: object) -> dict[str, Any]:
        return {"format": FORMAT, "synthetic": catalogue.corpus.origin.synthetic, **content}

    @app.get("/")
    def page() -> Response:
        return app.send_static_file("index.html")

    @app.get("/api/info")
    def info() -> dict[str, Any]:
        counts = {"playlists": catalogue.corpus.size, "tracks": len(catalogue.corpus.track_counts)}
        return document(**counts, method=advisor.recommender.method, similar=_has_index(advisor), limits=LIMITS)

    @app.get("/api/tracks")
    def search_tracks() -> dict[str, Any]:
        query, n = _searched()
        linked = advisor.matcher.match(listed_export([query])).tracks
        tracks, total, corrected = Found(linked, 1) if len(linked) else catalogue.track_search.find(query, n)
        return document(tracks=catalogue.tracks(tracks).to_dicts(), total=total, corrected=corrected)

    @app.get("/api/playlists")
    def search_playlists() -> dict[str, Any]:
        playlists, total, corrected = catalogue.playlist_search.find(*_searched())
        return document(playlists=catalogue.playlists(playlists).to_dicts(), total=total, corrected=corrected)

    @app.get("/api/playlists/<int:playlist>")
    def show_playlist(playlist: int) -> dict[str, Any]:
        if playlist >= catalogue.corpus.size:
            abort(404, f"the playlists' ids end at {catalogue.corpus.size - 1}")
        ids = np.array([playlist])
        tracks = catalogue.tracks(catalogue.sequences(ids).ids)
        return document(**catalogue.playlists(ids).row(0, named=True), tracks=tracks.to_dicts())

    @app.post("/api/match")
    def match() -> dict[str, Any]:
        export = read_export(request.get_data(), playlist=request.args.get("playlist"))
        return document(export_title=export.title, **described(advisor.matcher.match(export), catalogue))

    @app.post("/api/export")
    def export() -> Response:
        return _download(_decoded(Playlist).as_csv(), "playlist")

    @app.post("/api/continue")
    def continuation() -> ResponseReturnValue:
        return _reply(advisor.continuation(_question(20)))

    @app.post("/api/similar")
    def similar() -> ResponseReturnValue:
        return _reply(advisor.similar(_question(10)))

    return app


def _has_index(advisor: Advisor) -> bool:
    try:
        return advisor.index is not None
    except InputError:
        return False


def _searched() -> tuple[str, int]:
    return check_text("the search", request.args.get("q", "")), check_count(_number(request.args.get("n", "10")))


def _number(text: str) -> int:
    try:
        return int(text)
    except ValueError:
        raise InputError("n must be a whole number") from None


def _decoded(kind: type[Body]) -> Body:
    try:
        return msgspec.json.decode(request.get_data(), type=kind)
    except (msgspec.DecodeError, UnicodeDecodeError) as error:
        raise InputError(f"the request is not the JSON object that this address takes: {error}") from None


def _question(n: int) -> Question:
    asked = _decoded(Asked)
    if asked.text is None:
        export = _listed(asked.tracks or [])
    elif asked.tracks is None:
        export = read_export(asked.text.encode(), playlist=asked.playlist)
    else:
        raise InputError("give either text or tracks, not both")
    return Question(export, n if asked.n is None else asked.n, asked.title, asked.length, asked.positions)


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
    return {"error": str(error)} | ({"choices": error.names} if isinstance(error, ChoiceNeededError) else {}), 400


def _http_error(error: HTTPException) -> ResponseReturnValue:
    too_large = isinstance(error, RequestEntityTooLarge)
    cause = f"the request is over the limit of {LARGEST_EXPORT:,} bytes" if too_large else error.description
    headers = [header for header in error.get_headers() if header[0] != "Content-Type"]
    return {"error": cause}, error.code or 500, headers


def _guarded(response: Response) -> Response:
    response.headers.update(HEADERS)
    return response

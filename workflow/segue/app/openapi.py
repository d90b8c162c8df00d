"""The API in OpenAPI 3.1, made from the types of its messages."""

from functools import cache
from typing import Any, NamedTuple

import msgspec

from segue.app import messages
from segue.app.advisor import FORMAT
from segue.app.saving import Playlist

REFERENCE = "#/components/schemas/{name}"
TEXT = {"schema": {"type": "string"}}


class Parameter(NamedTuple):
    name: str
    kind: Any
    required: bool = False


class Route(NamedTuple):
    """Without an `answer`, it gives CSV. A `body` of bytes is a user's file as it is."""

    summary: str
    answer: type | None
    parameters: tuple[Parameter, ...] = ()
    body: type | None = None


SEARCH = (Parameter("q", str), Parameter("n", int))
AS_CSV = Parameter("format", messages.Format)
BY_PLAYLIST = tuple(
    Parameter(each.name, each.type, each.required) for each in msgspec.structs.fields(messages.ByPlaylist)
)
ROUTES = {
    "/api/health": Route("Whether the server answers, and from which version", messages.Health),
    "/api/openapi.json": Route("This description", dict),
    "/api/info": Route("The results' size and method, and the server's limits", messages.Info),
    "/api/tracks": Route("Search for tracks", messages.FoundTracks, SEARCH),
    "/api/playlists": Route("Search for playlists", messages.FoundPlaylists, SEARCH),
    "/api/playlists/{playlist}": Route(
        "A playlist's tracks, by the number that it has in a version",
        messages.WholePlaylist,
        (Parameter("playlist", int, True), Parameter("version", str)),
    ),
    "/api/recommendations": Route("Continue a playlist of the results", messages.Continuation, (*BY_PLAYLIST, AS_CSV)),
    "/api/match": Route("Find an export's tracks", messages.Matched, (Parameter("playlist", str),), bytes),
    "/api/export": Route("Write a playlist as CSV", None, (), Playlist),
    "/api/continue": Route("Continue a playlist", messages.Continuation, (AS_CSV,), messages.Continued),
    "/api/similar": Route("Find similar playlists", messages.SimilarPlaylists, (AS_CSV,), messages.Asked),
}


@cache
def description() -> dict[str, Any]:
    kinds = [messages.Refusal, *(kind for route in ROUTES.values() for kind in (route.answer, route.body) if kind)]
    references, components = msgspec.json.schema_components(kinds, ref_template=REFERENCE)
    as_json = {kind: {"application/json": {"schema": schema}} for kind, schema in zip(kinds, references, strict=True)}
    return {
        "openapi": "3.1.0",
        "info": {"title": "segue", "version": str(FORMAT)},
        "paths": {
            path: {"post" if route.body else "get": _operation(path, route, as_json)} for path, route in ROUTES.items()
        },
        "components": {"schemas": components},
    }


def _operation(path: str, route: Route, as_json: dict[type, dict[str, Any]]) -> dict[str, Any]:
    csv = {"text/csv": TEXT} if route.answer is None or AS_CSV in route.parameters else {}
    operation = {
        "summary": route.summary,
        "parameters": [
            {
                "name": name,
                "in": "path" if f"{{{name}}}" in path else "query",
                "required": required,
                "schema": msgspec.json.schema(kind),
            }
            for name, kind, required in route.parameters
        ],
        "responses": {
            "200": {"description": "The answer", "content": (as_json[route.answer] if route.answer else {}) | csv},
            "4XX": {"description": "A refusal that names its cause", "content": as_json[messages.Refusal]},
        },
    }
    if route.body is None:
        return operation
    content = {"application/octet-stream": {}} if route.body is bytes else as_json[route.body]
    return operation | {"requestBody": {"required": True, "content": content}}

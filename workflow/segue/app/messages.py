"""The API's requests, which are decoded by these types, and its answers, which a test holds to them."""

from typing import Literal

import msgspec

from segue.app.saving import Track

Format = Literal["json", "csv"]


class Message(msgspec.Struct, forbid_unknown_fields=True):
    pass


class Asked(Message):
    """A playlist: the `text` of an export, a list of `tracks`, or the `playlist_id` of one that the results hold."""

    text: str | None = None
    playlist: str | None = None
    tracks: list[str | Track | None] | None = None
    playlist_id: str | int | None = None
    title: str | None = None
    length: int | None = None
    positions: list[int] | None = None
    n: int | None = None


class Continued(Asked):
    """A playlist, and the rules for its continuation."""

    exclude: list[str | int] | None = None
    only: list[str | int] | None = None
    max_per_artist: int | None = None
    other_versions: bool = False
    literal_titles: bool = False


class ByPlaylist(Message):
    playlist_id: str
    n: int = 20
    exclude: list[str] | None = None
    only: list[str] | None = None
    max_per_artist: int | None = None
    other_versions: bool = False
    literal_titles: bool = False


class Refusal(Message):
    """`choices` names the playlists of an export that holds several."""

    error: str
    choices: list[str] = []


class Document(Message):
    """`version` names the results that the whole answer comes from."""

    format: int
    synthetic: bool
    version: str


class Health(Document):
    """A stale server has found newer results that it cannot load, and still answers from `version`."""

    status: Literal["ok", "stale"]


class Info(Document):
    playlists: int
    tracks: int
    artists: int
    method: str
    similar: bool
    limits: dict[str, int]


class KnownTrack(Message):
    uri: str
    name: str | None
    artist: str | None
    album: str | None


class Suggestion(KnownTrack):
    rank: int
    score: float
    reason: str | None


class KnownPlaylist(Message):
    """`pid` is the playlist's id in the data. `id` is its number in this version."""

    id: int
    pid: str
    title: str | None
    followers: int | None
    length: int
    artists: str | None


class SimilarPlaylist(KnownPlaylist):
    rank: int
    similarity: float


class WholePlaylist(KnownPlaylist):
    format: int
    synthetic: bool
    version: str
    tracks: list[KnownTrack]


class FoundTracks(Document):
    tracks: list[KnownTrack]
    total: int
    corrected: bool


class FoundPlaylists(Document):
    playlists: list[KnownPlaylist]
    total: int
    corrected: bool


class Seed(Message):
    """A track as it was `given`, and the one that it `matched`, if any."""

    line: int
    text: str
    uri: str | None
    name: str | None
    artist: str | None
    album: str | None
    matched: Literal["id", "name"] | None
    given: Track
    known_artist: str | None
    did_you_mean: list[KnownTrack]


class Unused(Message):
    line: int
    text: str
    reason: str


class Matched(Document):
    export_title: str | None
    seeds: list[Seed]
    unused: list[Unused]


class Understanding(Message):
    """The known titles that a title was taken for. `matched_by` is null if it matches nothing well."""

    matched_by: Literal["title", "words", "name", "meaning", "sound"] | None
    understood_as: list[str]


class Advice(Matched):
    """`understanding` is null where no title was given, or it was taken literally or not needed."""

    title: str | None
    understanding: Understanding | None
    notes: list[str]


class Continuation(Advice):
    method: str
    tracks: list[Suggestion]


class SimilarPlaylists(Advice):
    embedding: str
    playlists: list[SimilarPlaylist]

"""The usual headers of a playlist table's columns, in order of preference. docs/data.md lists them too."""

from segue.sources.keys import ALBUM_NAMES, ARTIST_NAMES, TRACK_IDS, TRACK_NAMES

# These may stand over a playlist's title or over a track's name. Only the values tell.
EITHER_NAME = ("title", "name", "titel", "titre", "título", "titolo", "nom", "nombre", "nome")
PLURAL_TRACKS = (
    "track_uris",
    "track_ids",
    "song_ids",
    "item_ids",
    "tids",
    "uris",
    "tracks",
    "songs",
    "items",
    "tracklist",
)
PLURAL_NAMES = ("track_names", "track_titles", "song_names", "song_titles")
# These may stand over ids, names or numbers.
VAGUE_TRACKS = ("track", "song", "item", "tracks", "songs", "items", "tracklist")
# These may stand over something else, such as a release date.
VAGUE_DATES = ("timestamp", "ts", "datetime", "event_time", "inserted_at", "added", "date", "created_at", "time")
OWNERS = ("owner", "owner_id", "playlist_owner", "owner_name", "playlist_creator")
# These count only where playlists have no ids, and only if their values bear them out.
PEOPLE = (
    *("owner", "user", "creator", "created_by", "author", "curator", "uid", "account", "member", "listener"),
    *("profile", "dj", "customer", "subscriber", "person", "email"),
)
VAGUE_OWNERS = tuple(
    f"{whose}{person}{fact}"
    for fact in ("_id", "_uri", "", "_email", "_name", "_display_name")
    for person in PEOPLE
    for whose in ("", "playlist_")
)
VAGUE_POSITIONS = (
    *("#", "no", "nr", "num", "number", "index", "idx", "rank", "ordinal", "playlist_order", "playlist_index"),
    *("track_number", "track_no", "track_nr", "track_num", "track_index", "track_pos", "song_number", "song_order"),
)

COLUMNS = {
    "playlist": (
        *("playlist_id", "pid", "playlist_pid", "playlist_uri", "playlist_url", "playlist_number", "playlist"),
        *("list_id", "mix_id", "session_id"),
    ),
    "track": (*TRACK_IDS, "song_id", "item_id", "tid", "track", "song", "item", *PLURAL_TRACKS),
    "title": ("playlist_name", "playlist_title", "name der playlist", "nom de la playlist", "nombre de la playlist"),
    "position": (
        "position",
        "pos",
        "track_position",
        "playlist_position",
        "position_in_playlist",
        "order",
        "track_order",
        "sort_order",
        "sequence",
        "seq",
    ),
    "user": ("user_id", "user", *OWNERS, "user_name", "user_uri"),
    "followers": ("num_followers", "playlist_followers"),
    "track_name": (*(name for name in TRACK_NAMES if name not in EITHER_NAME), "titelname", *PLURAL_NAMES),
    "artist": ("artist_uri", "artist_id", "artist_uris", "artist_ids"),
    "artist_name": (
        *(*ARTIST_NAMES, "artist_name_1", "performer", "singer", "band"),
        *("künstler", "interpret", "artiste", "artista"),
    ),
    "second_artist": ("artist_name_2",),
    "album": ("album_uri", "album_id", "track_album_id", "album_uris", "album_ids"),
    "album_name": (*ALBUM_NAMES, "album_names"),
    "added_at": (
        *("added_at", "added_at_utc", "date_added", "added_on", "added_date", "add_date", "time_added", "added_time"),
        *("add_time", "played_at", "listened_at", *VAGUE_DATES),
    ),
    "modified_at": ("modified_at", "last_modified", "last_modified_date", "updated_at", "last_updated", "last_edited"),
    "duration": (
        *("track_duration_ms", "duration_ms", "track_duration", "duration_s", "duration_sec", "duration_seconds"),
        *("duration_min", "duration", "length", "milliseconds"),
    ),
}

ABOUT_TRACKS = ("track_name", "artist", "artist_name", "second_artist", "album", "album_name", "duration")
DATES = ("added_at", "modified_at")

"""What to tell a user who lacks an input: its key, its columns and its page of the manual."""

from segue.evaluation.settings import usable_inputs

TAKES = {
    "playlists": (
        "The key playlists takes a table with a row for each track of a playlist, in columns such as playlist_id and "
        "track_id, or your copy of the Million Playlist Dataset (MPD), which Spotify no longer offers for download. "
        "Without the key, segue runs on demo data. See docs/data.md"
    ),
    "challenge": "The key challenge takes the MPD's challenge_set.json or its zip, and is optional. See docs/data.md",
    "audio_features": (
        "The key audio_features takes a table with the columns track_id, energy, loudness and tempo. "
        "See docs/data.md#audio-features"
    ),
    "artist_genres": (
        "The key artist_genres takes a table with the columns artist_id or artist_name, and genres. "
        "See docs/data.md#artist-genres"
    ),
}
TITLES = "Titles come from a column such as playlist_name in the table of playlists. See docs/data.md#playlist-tables"


def how_to_supply(lacked: str, protocol: str) -> str:
    """`lacked` is as `methods.available` words it, such as `audio features or artist genres`."""
    needs = lacked.split(" or ")
    if not usable_inputs(needs, protocol):
        return f"The protocol {protocol} cannot use such a table, which has no dates. See docs/evaluation.md"
    advice = TAKES | {"titles": TITLES}
    return ". ".join(advice[need.replace(" ", "_")] for need in needs)

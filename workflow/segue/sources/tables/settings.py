"""The settings that mend how a playlist table or an export is read."""

from collections.abc import Mapping
from typing import Any

from pydantic import field_validator

from segue.settings import BaseSettings, checked

# In place of a header, this leaves the column unread.
UNREAD = "none"


class Columns(BaseSettings):
    playlist: str | None = None
    """The playlist's id."""
    track: str | None = None
    """The track's id, or a list of them."""
    title: str | None = None
    """The playlist's title."""
    position: str | None = None
    """The track's place in the playlist."""
    user: str | None = None
    """The owner, which tells apart playlists with the same title or id."""
    followers: str | None = None
    """How many follow the playlist."""
    track_name: str | None = None
    """The track's name."""
    artist: str | None = None
    """The artist's id."""
    artist_name: str | None = None
    """The artist's name."""
    album: str | None = None
    """The album's id."""
    album_name: str | None = None
    """The album's name."""
    added_at: str | None = None
    """When the track was added to the playlist."""
    modified_at: str | None = None
    """When the playlist was last edited."""
    duration: str | None = None
    """How long the track is."""


class ReadSettings(BaseSettings):
    columns: Columns = Columns()
    """The headers of a playlist table, where they are not the usual ones that docs/data.md lists.
    The word none leaves a column unread."""
    encoding: str | None = None
    """A playlist table's encoding, such as cp1251. Unset: UTF-8, UTF-16 or Windows-1252."""
    skip_malformed: bool = False
    """Go on past the rows of a playlist table that cannot be read. They are counted and listed."""
    date_format: str | None = None
    """How a playlist table spells its dates, such as "%d/%m/%Y %H:%M". Unset: any unambiguous way."""

    @staticmethod
    def of(values: Mapping[str, Any]) -> ReadSettings:
        """From a config or a command's options, whose other keys are ignored."""
        return checked(ReadSettings, {key: values[key] for key in ReadSettings.model_fields if key in values})

    @field_validator("encoding")
    @classmethod
    def _check_encoding(cls, name: str | None) -> str | None:
        try:
            "".encode(name or "utf-8")
        except LookupError, UnicodeError:
            raise ValueError(f"{name!r} is not an encoding; give one such as cp1251 or shift_jis") from None
        return name


DEFAULTS = ReadSettings()


def setting(key: str, value: str | None = None) -> str:
    """A setting for a message, as the config and as the commands spell it."""
    if value is None:
        return f"{key}=true (--{key.replace('_', '-')})"
    block, _, column = key.partition(".")
    option = f"--column {column}={value}" if column else f"--{block.replace('_', '-')} {value}"
    return f"{key} to {value} ({option})"

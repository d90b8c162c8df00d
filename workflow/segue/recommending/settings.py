"""The config's block `recommend`."""

from segue.settings import BaseSettings, Count


class Recommend(BaseSettings):
    n: Count = 50
    """Tracks for each playlist."""
    exclude: str | None = None
    """A file of tracks that are never recommended: a table, or one id on each line."""
    only: str | None = None
    """A file of the only tracks that may be recommended."""
    max_per_artist: Count | None = None
    """The most tracks by one artist in a list. Unset: any number."""
    other_versions: bool = False
    """Allow other releases and versions of a song that the playlist or its list already has."""
    literal_titles: bool = False
    """Hand titles to the method as they are spelled, as submissions do: see docs/titles.md."""

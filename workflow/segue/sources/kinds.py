"""Which kind of source a path to playlists is. It needs no polars, so that the workflow starts quickly."""

from pathlib import Path

from segue.sources.spotify import checkpoint
from segue.sources.tables.folders import is_parquet_folder


def kind_of(playlists: Path) -> str:
    """crawl, mpd or table."""
    if checkpoint.is_crawl(playlists):
        return "crawl"
    if is_parquet_folder(playlists):
        return "table"
    return "mpd" if playlists.is_dir() or playlists.suffix.lower() in (".zip", ".json") else "table"

import polars as pl
import pytest

import segue
from tests.support import entry, random_playlists
from tests.titles.tiny_encoder import write_encoder

LISTS, THEMES = random_playlists(0, 200, 1000, 20)
RENAMED = {"rock": "Yacht Rock", "study": "lullaby", "gym": "Christmas", "Chilling": "80s"}


@pytest.fixture(scope="session")
def playlists():
    return pl.DataFrame(
        {"playlist_id": pid, "playlist_name": RENAMED.get(theme, theme)} | entry(track, pos)
        for pid, (tracks, theme) in enumerate(zip(LISTS, THEMES, strict=True))
        for pos, track in enumerate(tracks)
    ).with_columns(pl.col("artist_name").replace("Artist 3", "Tame Impala"))


@pytest.fixture(scope="session")
def encoder(tmp_path_factory):
    return write_encoder(tmp_path_factory.mktemp("encoder"))


@pytest.fixture(scope="session")
def plain(playlists):
    return segue.fit(playlists, "string_match")


@pytest.fixture(scope="session")
def multilingual(playlists, encoder):
    return segue.fit(playlists, "string_match", title_encoder=encoder)

import sqlite3
from contextlib import closing
from pathlib import Path

import pytest

from segue.data.parts import assemble
from segue.errors import InputError
from segue.sources.spotify.checkpoint import FILE, revision, sizes, writing
from segue.sources.spotify.crawls import crawl_features
from segue.sources.spotify.tables import crawled_features, crawled_genres, read_parts
from tests.standin.catalogue import Catalogue, id_of
from tests.support import uri


def execute(folder, script):
    folder.mkdir(exist_ok=True)
    with closing(sqlite3.connect(folder / FILE)) as db:
        db.executescript(script)


@pytest.fixture
def first_format(folder):
    execute(folder, Path(__file__).with_name("crawl_v1.sql").read_text())
    return folder


def test_a_crawl_of_format_1_is_read(first_format):
    corpus = assemble(list(read_parts(first_format)))
    assert corpus.titles.to_list() == ["rock road trip", "rock chill"]
    assert corpus.track_uris.gather(corpus.sequences.row(1)).to_list() == list(map(uri, [4, 0, 0, 0, 5]))
    assert crawled_features(first_format).select("id", "energy", "tempo").row(1) == (id_of(1), 0.847, 120.0)
    assert crawled_genres(first_format).rows() == [(id_of(0), "Artist 0", ["rock"])]


def test_a_crawl_of_format_1_goes_on(first_format, server, crawl):
    server.catalogue = server.api.catalogue = Catalogue(1, 3, 8, 5)
    assert crawl()["playlist"] == {"done": 3}
    assert [url.split("?")[0] for url in server.answered()] == [
        f"/v1/playlists/{id_of(2)}/items",
        f"/v1/artists/{id_of(1)}",
    ]


@pytest.mark.parametrize("version", [0, 2])
def test_another_format_is_refused_and_left_alone(first_format, crawl, version):
    execute(first_format, f"PRAGMA user_version = {version}")
    before = (first_format / FILE).read_bytes()
    for use in (crawl, lambda: sizes(first_format), lambda: list(read_parts(first_format))):
        with pytest.raises(InputError, match=f"has format {version}, but this segue reads format 1"):
            use()
    assert (first_format / FILE).read_bytes() == before


def test_a_damaged_file_is_named(first_format):
    (first_format / FILE).write_bytes((first_format / FILE).read_bytes()[:5000])
    with pytest.raises(InputError, match=r"crawl\.sqlite cannot be used"):
        sizes(first_format)


def test_one_crawl_runs_at_a_time(first_format, crawl):
    with writing(first_format, synthetic=True), pytest.raises(InputError, match="another crawl is running"):
        crawl()


def test_synthetic_and_real_data_never_share_a_crawl(first_format, crawl):
    execute(first_format, "UPDATE crawl SET synthetic = 0")
    with pytest.raises(InputError, match="holds data from the live services"):
        crawl()


def test_a_revision_follows_its_own_table_and_its_own_crawl(crawl, folder, settings, tmp_path):
    crawl(max_requests=10)
    early = revision(folder, "playlists")
    crawl()
    whole, featureless = revision(folder, "playlists"), revision(folder, "audio_features")
    crawl_features(folder, settings())
    crawl(tmp_path / "twin")
    assert early != whole == revision(folder, "playlists") != revision(tmp_path / "twin", "playlists")
    assert revision(folder, "audio_features") != featureless


def test_a_finished_crawl_that_is_run_again_keeps_its_bytes(server, crawl, folder, settings):
    server.api.profile = "legacy"
    contents = []
    for _ in range(2):
        crawl(playlists_per_term=5)
        for source in ("spotify", "reccobeats"):
            crawl_features(folder, settings(features_from=source))
        contents.append((folder / FILE).read_bytes())
    assert contents[0] == contents[1]

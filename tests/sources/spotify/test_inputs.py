"""How a crawl is found among the config's paths."""

import pytest

from segue.errors import InputError
from segue.pipeline import inputs
from segue.pipeline.config import load_config
from segue.sources.spotify.checkpoint import FILE
from segue.sources.spotify.crawls import crawl_features
from tests.standin.catalogue import id_of
from tests.support import ROOT


@pytest.fixture
def find(folder, monkeypatch):
    def found(*targets, **paths):
        monkeypatch.setattr(inputs, "named_targets", lambda: frozenset(targets))
        given = {key: str(path) for key, path in paths.items()}
        return inputs.find_inputs(load_config(ROOT, {"crawl_dir": str(folder), **given}))

    return found


def test_a_crawl_supplies_the_tables_that_it_has_for_its_playlists(find, crawl, folder, settings, tmp_path):
    crawl()
    crawl_features(folder, settings(), [id_of(10**6)])
    found = find(playlists=folder)
    assert (found.kind, found.artist_genres, found.audio_features) == ("crawl", folder / FILE, None)
    assert find(playlists=folder / FILE) == found

    crawl_features(folder, settings())
    (tmp_path / "genres.csv").touch()
    found = find(playlists=folder, artist_genres=tmp_path / "genres.csv")
    assert (found.artist_genres, found.audio_features) == (tmp_path / "genres.csv", folder / FILE)
    assert found.revisions.keys() == {"playlists", "audio_features"}


def test_a_crawl_that_lacks_what_it_is_named_for_says_what_to_run(find, crawl, folder):
    with pytest.raises(InputError, match="holds no crawl yet; run the target crawl_playlists"):
        find(playlists=folder)
    crawl()
    with pytest.raises(InputError, match="has none yet; run the target crawl_features"):
        find(playlists=folder, audio_features=folder)


def test_one_config_serves_a_first_crawl_and_the_runs_after_it(find, folder):
    assert find("crawl_playlists", "crawl_features", playlists=folder, results="out").results == folder / "runs"


def test_a_crawl_is_not_kept_where_results_are_deleted(find, tmp_path):
    with pytest.raises(InputError, match="crawl_dir lies in results="):
        find("crawl_features", playlists=tmp_path, results=tmp_path)


def test_a_crawl_can_be_moved(find, folder, tmp_path):
    assert find("crawl_playlists").source == find("crawl_playlists", crawl_dir=tmp_path / "elsewhere").source

from collections import Counter

import polars as pl
import pytest

from segue.data.parts import Part, assemble
from segue.errors import InputError
from segue.sources.spotify.crawls import crawl_features, crawl_genres
from segue.sources.spotify.tables import crawled_features, crawled_genres
from segue.sources.spotify.wanted import wanted_artists, wanted_tracks
from tests.standin.api import Answer, error
from tests.standin.catalogue import id_of
from tests.support import corpus_of

IDS = list(map(id_of, range(250)))


def genres_in(folder):
    return {(int(artist), genre) for artist, _, genres in crawled_genres(folder).rows() for genre in genres}


def test_the_playlist_crawl_goes_on_to_its_artists(server, crawl, folder):
    summary, catalogue = crawl(), server.catalogue
    artists = {catalogue.artist_of(track) for tracks in catalogue.readable().values() for track in tracks}
    assert genres_in(folder) == {(artist, genre) for artist in artists for genre in catalogue.genres_of(artist)}
    assert summary["artist"]["without genres"] == sum(not catalogue.genres_of(artist) for artist in artists)


def test_artists_are_asked_for_singly_after_a_batch_is_refused(server, folder, settings):
    server.fault = lambda url: error(403, "Forbidden") if "ids=" in url else None
    crawl_genres(folder, settings(), IDS[:60])
    assert genres_in(folder) == {
        (artist, genre) for artist in range(60) for genre in server.catalogue.genres_of(artist)
    }
    assert len(server.asked) == 2 + 60


def test_an_app_that_gets_no_genres_stops_asking(server, folder, settings):
    server.api.profile = "restricted"
    for _ in range(2):
        with pytest.raises(InputError, match=r"no genre for any.*artist_genres="):
            crawl_genres(folder, settings(concurrency=1), IDS)
        assert len(server.asked) == 1 + 200
    server.api.profile = "legacy"
    assert crawl_genres(folder, settings(retry_skipped=True), IDS)["artist"] == {"done": 214, "without genres": 36}


def test_the_playlist_crawl_ends_well_without_genres(server, crawl, caplog):
    server.fault = lambda url: error(403, "Forbidden") if "artists" in url else None
    assert crawl()["playlist"]["done"] == 34
    assert "artists are closed to this app" in caplog.text


def test_unknown_artists_and_null_genres_are_counted(server, folder, settings):
    reply = Answer(200, {"artists": [None, {"id": IDS[1], "genres": None}, {"id": IDS[2], "genres": ["ska"]}]})
    server.fault = lambda url: reply if "artists" in url else None
    assert crawl_genres(folder, settings(), IDS[:3])["artist"] == {"unknown": 1, "without genres": 1, "done": 1}


@pytest.mark.parametrize(("source", "requests"), [("spotify", 3), ("reccobeats", 7)])
def test_either_service_gives_the_same_features(server, folder, settings, source, requests):
    server.api.profile = "legacy"
    summary = crawl_features(folder, settings(features_from=source), IDS)
    known = [{"id": id_of(t), **features} for t in range(250) if (features := server.catalogue.features_of(t))]
    assert crawled_features(folder).to_dicts() == known
    assert summary[f"{source} features"] == {"done": 200, "unknown": 50}
    assert len(server.asked) == requests


@pytest.mark.parametrize("profile", ["personal", "restricted"])
def test_closed_features_point_to_reccobeats_which_needs_no_credentials(server, folder, settings, monkeypatch, profile):
    server.api.profile = profile
    with pytest.raises(InputError, match=r"closed to this app.*features_from to reccobeats"):
        crawl_features(folder, settings(features_from="spotify"), IDS)
    monkeypatch.delenv("SPOTIPY_CLIENT_SECRET")
    crawl_features(folder, settings(), IDS)
    assert len(crawled_features(folder)) == 200


def test_one_service_is_not_asked_for_what_the_other_gave(server, folder, settings):
    server.api.profile = "legacy"
    crawl_features(folder, settings(), IDS[:10])
    crawl_features(folder, settings(features_from="spotify"), IDS[:11])
    assert server.asked[-1].url.partition("=")[2].split("%2C") == [IDS[4], IDS[9], IDS[10]]


def test_a_budget_is_spent_on_the_most_played(server, crawl, folder, settings):
    crawl()
    plays = Counter(track for tracks in server.catalogue.readable().values() for track in tracks)
    crawl_features(folder, settings(max_requests=1, concurrency=1))
    top = sorted(plays, key=lambda track: (-plays[track], track))[:40]
    assert server.asked[-1].url.partition("=")[2].split(",") == list(map(id_of, top))


def test_a_corpus_is_asked_for_by_plays():
    corpus = corpus_of([[1, 30, 31], [30, 31, 13], [31, 14]])
    assert wanted_tracks(corpus).to_list() == list(map(id_of, [31, 30, 1, 13, 14]))
    assert wanted_artists(corpus).to_list() == list(map(id_of, [2, 1, 0]))


def test_without_spotify_ids_or_a_crawl_there_is_nothing_to_ask(folder, settings):
    tracks = pl.DataFrame({"track_uri": ["Abba - SOS"]})
    with pytest.raises(InputError, match="no track of these playlists has a Spotify id"):
        wanted_tracks(assemble([Part.of(pl.DataFrame({"pid": [0]}), tracks, [1], tracks["track_uri"])]))
    with pytest.raises(InputError, match="holds no crawl"):
        crawl_features(folder, settings())

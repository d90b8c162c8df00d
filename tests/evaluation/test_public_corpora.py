import polars as pl

from benchmarks import public_corpora
from tests.library.tables import PLAYLISTS

ENTRIES = public_corpora.anonymised(PLAYLISTS.select("playlist_id", "track_id").cast(pl.String))


def test_a_split_shows_the_first_known_tracks_and_keeps_the_reported_playlists_from_development(monkeypatch):
    monkeypatch.setattr(public_corpora, "PER_KIND", 5)
    reported, developed = (public_corpora.split(ENTRIES, seed) for seed in (1, 2))
    tested, known = set(reported["queries"]["playlist_id"]), set(reported["playlists"]["track_id"])
    assert len(tested) == 20
    assert all(tested.isdisjoint(table["playlist_id"]) for table in (reported["playlists"], *developed.values()))
    for pid in tested:
        whole, seeds, hidden = (
            table.filter(playlist_id=pid)["track_id"].to_list()
            for table in (ENTRIES, reported["queries"], reported["answers"])
        )
        assert seeds + hidden == [track for track in whole if track in known]
        assert len(seeds) in (1, 5, 10) or len(hidden) == 1

import io
from dataclasses import replace

import polars as pl
import pytest

import segue
from segue.app.cli import main
from tests.library.tables import LISTS, PLAYLISTS, QUERIES, TITLES, table_of


@pytest.fixture(scope="module")
def saved(tmp_path_factory):
    folder = tmp_path_factory.mktemp("saved") / "model"
    segue.fit(PLAYLISTS.with_columns(pl.format("=1+{}", "track_id").alias("track_name")), "s_knn").save(folder)
    return folder


def test_the_command_writes_the_librarys_table(saved, tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr("segue.recommender.BATCH", 2)
    QUERIES.write_csv("new.csv")
    (tmp_path / "gone.txt").write_text("0\n5\n10\n")
    expected = segue.load(saved).recommend(QUERIES, n=9, exclude=[0, 5, 10], max_per_artist=2)
    command = f"recommend new.csv -n 9 --exclude gone.txt --max-per-artist 2 --results {saved}".split()
    assert [main([*command, *output]) for output in (["-o", "out/a.parquet"], ["-o", "a.csv"], [])] == [0, 0, 0]
    assert pl.read_parquet("out/a.parquet").equals(expected)
    assert capsys.readouterr().out == (tmp_path / "a.csv").read_text()
    sheet = pl.read_csv("a.csv")
    assert sheet["track_id"].equals(expected["track_id"])
    assert sheet["track_name"].equals("'" + expected["track_name"])


@pytest.mark.parametrize(
    "arguments", ["new.csv -o new.csv", "new.csv -o old.xlsx", "bad.csv -o old.csv", "-n 0 -o old.csv"]
)
def test_a_refused_command_changes_no_file(saved, tmp_path, monkeypatch, arguments):
    monkeypatch.chdir(tmp_path)
    files = {"new.csv": QUERIES.write_csv(), "old.csv": "yesterday", "bad.csv": "a,b\n1,2\n"}
    for name, text in files.items():
        (tmp_path / name).write_text(text)
    assert main(["recommend", *arguments.split(), "--results", str(saved)]) == 1
    assert {file.name: file.read_text() for file in tmp_path.iterdir()} == files


def test_a_catalogue_adds_new_tracks_and_the_facts_that_playlists_lack():
    playlists = pl.DataFrame({"playlist_id": [1, 1, 2], "track_id": [1, 2, 3], "artist_name": ["Ann", None, "Bo"]})
    catalogue = pl.read_csv(
        io.StringIO("id,title,artist_id,artist\n2,Old One,7,Ann\n4,New One,7,Ann\n5,New Two,9,Bo\n")
    )
    model = segue.fit(playlists, "popularity", tracks=catalogue)
    corpus = model.corpus
    assert corpus.own_track_ids.to_list() == [1, 2, 3, 4, 5]
    assert corpus.track_artists.tolist() == [0, 0, 1, 0, 1]
    assert corpus.new_tracks.tolist() == corpus.without([1]).new_tracks.tolist() == [False, False, False, True, True]
    assert model.recommend(only=[4, 5], n=1)["track_name"].to_list() == ["New One", "New One"]


def test_a_catalogue_that_nothing_links_to_the_playlists_is_refused():
    with pytest.raises(segue.InputError, match="shares no id"):
        segue.fit(PLAYLISTS.select("playlist_id", "track_id"), "popularity", tracks=pl.DataFrame({"track_id": ["x"]}))


def test_a_catalogue_without_the_playlists_ids_is_refused():
    with pytest.raises(segue.InputError, match="tracks= has no column of track ids"):
        segue.fit(PLAYLISTS, "popularity", tracks=PLAYLISTS.select("track_name", "artist_name"))


def test_a_refreshed_hybrid_of_neighbours_is_the_one_fitted_anew(tmp_path):
    today = table_of([*LISTS, [700, 701, *LISTS[0]]], [*TITLES, "new"])
    settings = {"weights": {"idf_knn": 0.6, "item_cf": 0.4}, "methods": {"idf_knn": {"neighbours": 7}}}
    segue.fit(PLAYLISTS, "weighted_tracks", **settings).save(tmp_path / "model")
    refreshed = segue.load(tmp_path / "model").refreshed(today)
    assert refreshed.recommend(QUERIES).equals(segue.fit(today, "weighted_tracks", **settings).recommend(QUERIES))


@pytest.mark.parametrize("method", ["rp3beta", "als_mf", "bpr_mf"])
def test_a_results_folders_model_is_refreshed_by_the_method_that_fitted_it(method):
    """These store a class that another method has too, and a results folder does not name the one that fitted it."""
    model = segue.fit(PLAYLISTS, method, **{} if method == "rp3beta" else {"factors": 4, "iterations": 2})
    for name in (method, f"{method}_searched", "a_variant"):
        stored, settings = {name: model.stored[method]}, {name: model.settings[method]}
        loaded = replace(model, method=name, stored=stored, settings=settings, codes={})
        assert loaded.refreshed(PLAYLISTS).recommend(QUERIES).equals(model.recommend(QUERIES))


def test_a_name_excludes_every_release_and_allows_one(tmp_path, caplog):
    names = {"Song 1": "Twice", "Song 2": "Twice", "Song 3": "Twice - Live"}
    model = segue.fit(PLAYLISTS.with_columns(pl.col("track_name").replace(names)), "popularity")
    (tmp_path / "lines.txt").write_text("Artist 0 - Twice\nArtist 0 - No Such Song\n")

    def allowed(**rule):
        return set(model.corpus.own_track_ids.filter(model.rules(**rule).allowed))

    for named in (tmp_path / "lines.txt", pl.DataFrame({"artist_name": ["Artist 0"], "track_name": ["Twice"]})):
        assert set(model.corpus.own_track_ids) - allowed(exclude=named) == {5, 10, 15}
        assert allowed(only=named) in ({5}, {10})
    assert set(model.corpus.own_track_ids) - allowed(exclude=[5]) == {5}
    assert "1 of its 2 tracks are not in the corpus, such as 'Artist 0 - No Such Song'" in caplog.text

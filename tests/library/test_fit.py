import subprocess
import sys
from collections import Counter

import polars as pl
import pytest
from polars.testing import assert_frame_equal

import segue
from segue.data.queries import Queries
from segue.data.rows import Rows
from segue.errors import InputError
from segue.methods import REGISTRY, TUNED_KINDS
from tests.library.tables import LISTS, PLAYLISTS, QUERIES, TITLES, manual_example, table_of
from tests.support import ROOT, uri, write_challenge, write_slice

FITTABLE = [name for name, method in REGISTRY.items() if method.kind not in TUNED_KINDS and name != "creative"]


def test_a_hand_worked_table_in_the_users_own_ids():
    playlists = pl.DataFrame(
        {"playlist_id": [30, 30, 30, 4, 4, 200, 200], "track_id": [10, 9, 100, 10, 9, 10, 2]}
    ).with_columns(track_name="Song " + pl.col("track_id").cast(pl.String))
    table = segue.fit(playlists, "popularity").recommend(
        pl.DataFrame({"playlist_id": ["b", "a"], "track_id": [9, 10]}), 1
    )
    assert " ".join(table.columns) == "playlist_id rank track_id score track_name artist_name album_name reason"
    assert table.drop("reason").rows() == [
        ("b", 1, 10, 3.0, "Song 10", None, None),
        ("a", 1, 9, 2.0, "Song 9", None, None),
    ]


@pytest.mark.parametrize("method", FITTABLE)
def test_every_method_fits_recommends_and_comes_back_from_its_folder(method, tmp_path):
    model = segue.fit(PLAYLISTS, method)
    table = model.recommend(QUERIES, n=20)
    assert table["playlist_id"].to_list() == [5021] * 20 + [5014] * 20 + [5007] * 20
    assert table["rank"].to_list() == list(range(1, 21)) * 3
    assert table.join(QUERIES, ["playlist_id", "track_id"]).is_empty()
    assert (table["track_name"] == "Song " + (table["track_id"] // 5).cast(pl.String)).all()
    model.save(str(tmp_path / "model"))
    assert_frame_equal(segue.load(str(tmp_path / "model")).recommend(QUERIES, n=20), table)


def test_the_default_method_works_on_the_smallest_corpus():
    model = segue.fit(pl.DataFrame({"playlist_id": [1, 1, 2, 2], "track_id": ["a", "b", "a", "c"]}))
    assert model.method == "main"
    assert model.recommend().select("playlist_id", "rank", "track_id").rows() == [(1, 1, "c"), (2, 1, "b")]


def test_frames_and_files_give_the_same_table(model, tmp_path):
    expected = model.recommend(QUERIES)
    for name, table in (("playlists", PLAYLISTS), ("queries", QUERIES)):
        table.write_parquet(tmp_path / f"{name}.parquet")
    for playlists, queries in (
        (PLAYLISTS.to_pandas(), QUERIES.to_pandas()),
        (str(tmp_path / "playlists.parquet"), tmp_path / "queries.parquet"),
    ):
        assert_frame_equal(segue.fit(playlists, "idf_knn", neighbours=30).recommend(queries), expected)


@pytest.mark.parametrize("kind", [pl.Int32, pl.UInt64, pl.String])
def test_ids_keep_their_type(kind):
    playlists = PLAYLISTS.cast({"playlist_id": kind, "track_id": kind})
    table = segue.fit(playlists, "popularity").recommend(n=1)
    assert (table["playlist_id"].dtype, table["track_id"].dtype) == (kind, kind)


def test_without_queries_each_playlist_of_the_corpus_is_continued_whatever_the_batch(model, monkeypatch):
    own, given = model.recommend(n=5), model.recommend(PLAYLISTS, 5)
    monkeypatch.setattr("segue.recommender.BATCH", 64)
    assert [len(table) for table in model.recommend_in_batches(n=5)] == [320, 320, 110]
    assert_frame_equal(model.recommend(n=5), own)
    assert_frame_equal(model.recommend(PLAYLISTS, 5), given)
    assert own["playlist_id"].equals(given["playlist_id"].sort())


def test_a_list_ends_where_the_corpus_has_no_more(model):
    counts = Counter(model.recommend(QUERIES, 10**9)["playlist_id"])
    tracks = PLAYLISTS["track_id"].n_unique()
    assert counts == {5021: tracks - len(set(LISTS[0][:3])), 5014: tracks - 1, 5007: tracks}


def test_unknown_tracks_are_counted_aloud(model, caplog):
    model.recommend(QUERIES)
    assert "1 of 5 seed tracks are not in the corpus and are skipped; 1 playlists have none left" in caplog.text


def test_queries_with_names_alone_are_matched_by_name(model):
    known = QUERIES.filter(pl.col("playlist_id") != 5007)
    assert_frame_equal(model.recommend(known.drop("track_id")), model.recommend(known))


def test_the_mpd_and_its_challenge_set_are_read_too(tmp_path):
    write_slice(tmp_path / "mpd", 0, [[1, 2], [1, 2, 3]], ["a", "b"])
    table = segue.fit(tmp_path / "mpd", "item_cf").recommend(write_challenge(tmp_path / "c.json", [[1]], ["a"]), 1)
    assert table.select("playlist_id", "track_id").rows() == [(1_000_000, uri(2))]


def test_the_columns_that_were_named_for_the_corpus_serve_for_queries_too(model, tmp_path):
    def misleading(table):
        return table.rename({"track_id": "isrc"}).with_columns(track_id=pl.col("isrc") + 5)

    playlists = misleading(PLAYLISTS).with_columns(fans=1)
    segue.fit(playlists, "idf_knn", neighbours=30, columns={"track": "ISRC", "followers": "fans"}).save(tmp_path / "m")
    other, expected = segue.load(tmp_path / "m"), model.recommend(QUERIES)
    assert_frame_equal(other.recommend(misleading(QUERIES)), expected)
    assert_frame_equal(other.recommend(QUERIES), expected)
    assert_frame_equal(other.recommend(QUERIES.rename({"track_id": "b"}), columns={"track": "b"}), expected)


def test_an_id_that_only_looks_like_spotifys_is_found():
    odd = "a" * 22
    playlists = pl.DataFrame({"playlist_id": [1, 1, 2, 3], "track_id": [odd, "b", "c", "c"]})
    table = segue.fit(playlists, "s_knn").recommend(pl.DataFrame({"track_id": [odd]}), 5)
    assert table["track_id"].to_list() == ["b", "c"]


def test_without_titles_a_hybrid_leaves_out_its_title_methods():
    untitled = PLAYLISTS.drop("playlist_name")
    assert set(segue.fit(untitled, "switch", tracks="idf_knn").stored) == {"switch", "idf_knn"}
    with pytest.raises(InputError, match="string_match needs titles"):
        segue.fit(untitled, "string_match")


@pytest.mark.parametrize(
    ("method", "settings", "message"),
    [
        ("idf_kn", {}, "did you mean idf_knn"),
        ("idf_knn", {"neighbors": 5}, r"unknown setting neighbors: did you mean neighbours\?"),
        ("idf_knn", {"neighbours": 0}, "setting neighbours: 0 should be greater than or equal to 1"),
        ("idf_knn", {"smoothing": float("nan")}, "smoothing: nan should be"),
        ("popularity", {"n": 5}, "that method has no settings"),
        ("tuned", {}, "tuned is tuned on a local sample"),
        ("creative", {}, "creative needs audio features or artist genres"),
        ("weighted_tracks", {"weights": {"tuned": 1}}, "tuned is tuned on a local sample"),
        ("weighted_tracks", {"weights": {"nope": 1}}, "names the unknown method nope"),
        ("idf_knn", {}, "there is no such file or folder"),
    ],
)
def test_a_bad_call_is_refused_before_anything_is_read(method, settings, message):
    with pytest.raises(InputError, match=message):
        segue.fit("absent.csv", method, **settings)


@pytest.mark.parametrize("n", [0, -1, 2.5, "5", None])
def test_a_bad_n_is_refused(model, n):
    with pytest.raises(InputError, match="n must be a whole number"):
        model.recommend(QUERIES, n)


@pytest.mark.parametrize("shift", [0, 1000])
def test_queries_of_another_corpus_are_refused_even_with_as_many_tracks(model, shift):
    lists = [[track + shift for track in tracks] for tracks in LISTS] if shift else [*LISTS, range(1000, 3000)]
    other = segue.fit(table_of(lists, ["a"] * len(lists)), "popularity").corpus
    assert (len(other.track_counts) == len(model.corpus.track_counts)) == bool(shift)
    with pytest.raises(InputError, match="made for another corpus"):
        model.rank(Queries.single(other, other.track_uris[-3:]))


def test_queries_serve_any_corpus_of_the_same_tracks(model):
    other = segue.fit(table_of(LISTS[::-1], TITLES), "popularity").corpus
    uris = other.track_uris[:3]
    assert (
        model.rank(Queries.single(other, uris)).tracks == model.rank(Queries.single(model.corpus, uris)).tracks
    ).all()


def test_seeds_out_of_range_make_no_queries():
    facts = pl.DataFrame({"pid": [0], "title": ["a"], "length": [None]})
    seeds = Rows.of([2], [1, 5], 5)
    with pytest.raises(InputError, match="ids from 1 to 5, outside 0 to 4"):
        Queries.of(facts, seeds, seeds.places)


def test_the_manuals_first_example_runs(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    names = {}
    exec(manual_example("model.save("), names)
    assert names["table"]["track_id"][0] == "waterloo"


def test_importing_segue_imports_nothing_else():
    program = "import sys; before = set(sys.modules); import segue; print(*set(sys.modules) - before)"
    imported = subprocess.check_output([sys.executable, "-c", program], cwd=ROOT / "workflow", text=True).split()
    assert [name for name in imported if name.partition(".")[0] not in sys.stdlib_module_names] == ["segue"]

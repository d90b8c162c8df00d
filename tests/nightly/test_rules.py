from collections import Counter

import numpy as np
import polars as pl
import pytest

import segue
from benchmarks.recommending import broken
from segue.data.corpus import Corpus
from segue.data.queries import Queries
from segue.data.rows import Rows
from tests.library.tables import PLAYLISTS, QUERIES

# Track 5t is by artist t // 12, and tracks 10s and 10s + 5 are one song.
VERSIONED = PLAYLISTS.with_columns(
    track_name=pl.format(
        "Song {}{}",
        pl.col("track_id") // 10,
        pl.when(pl.col("track_id") % 10 > 0).then(pl.lit(" - Live")).otherwise(pl.lit("")),
    )
)
TRACKS = VERSIONED["track_id"].unique().sort().to_list()


@pytest.fixture(scope="module")
def model():
    return segue.fit(VERSIONED, "idf_knn", neighbours=5)


def lists_of(table):
    return dict(table.group_by("playlist_id", maintain_order=True).agg("track_id").iter_rows())


def naive(ranked, seeds, n, exclude, only, max_per_artist, other_versions):
    song = (lambda track: track) if other_versions else (lambda track: track // 10)
    chosen, taken, artists = [], set(map(song, seeds)), Counter()
    for track in ranked:
        allowed = track not in exclude and (only is None or track in only)
        if allowed and song(track) not in taken and artists[track // 60] != max_per_artist:
            chosen.append(track)
            taken.add(song(track))
            artists[track // 60] += 1
    return chosen[:n]


@pytest.mark.parametrize("seed", range(8))
def test_the_lists_are_the_whole_ranking_filtered_by_hand(model, seed, monkeypatch):
    """The first ranking is cut short here, so that the deeper one is needed."""
    monkeypatch.setattr("segue.recommending.rules.DEPTH", 40)
    rng = np.random.default_rng(seed)
    rules = {
        "exclude": rng.choice(TRACKS, 100).tolist(),
        "only": rng.choice(TRACKS, [8, 80][seed % 2]).tolist() if seed % 3 else None,
        "max_per_artist": [None, 1, 2, 3][seed % 4],
        "other_versions": seed > 4,
    }
    whole, seeds = lists_of(model.recommend(n=len(TRACKS), other_versions=True)), lists_of(VERSIONED)
    table = model.recommend(n=20, **rules)
    assert lists_of(table) == {pid: naive(ranked, seeds[pid], 20, **rules) for pid, ranked in whole.items()}
    assert table.select((pl.col("score").diff().over("playlist_id") <= 0).all()).item()


def test_a_hybrid_stays_full_with_one_percent_allowed_and_says_when_it_cannot(caplog):
    model = segue.fit(PLAYLISTS, "weighted_tracks", weights={"idf_knn": 0.6, "item_cf": 0.4})
    only = PLAYLISTS["track_id"].unique().sort().tail(6)
    assert lists_of(model.recommend(QUERIES, n=5, only=only)).keys() == set(QUERIES["playlist_id"])
    assert len(model.recommend(QUERIES, n=5, only=only)) == 15
    assert "no more to give" not in caplog.text
    model.recommend(QUERIES, n=7, only=only)
    assert "3 of 3 lists have fewer than 7 tracks: the corpus has no more to give" in caplog.text


def test_other_versions_gives_the_submissions_list(model):
    corpus = model.corpus
    queries = Queries.single(corpus, TRACKS[:3])
    ranking, table = model.rank(queries, 200), model.recommend(queries, n=200, other_versions=True)
    assert table["track_id"].to_list() == corpus.own_track_ids[ranking.tracks[0]].to_list()
    assert table["score"].to_list() == pytest.approx(ranking.scores[0].tolist())
    assert table["reason"].unique(maintain_order=True).to_list() == [None, "Only fills the list"]


def test_a_corpus_that_did_not_store_its_songs_finds_them(model, tmp_path):
    model.corpus.save(tmp_path)
    pl.read_parquet(tmp_path / "tracks.parquet").drop("song").write_parquet(tmp_path / "tracks.parquet")
    songs = Corpus.load(tmp_path).track_songs
    assert np.array_equal(songs, model.corpus.track_songs)
    assert len(set(songs)) == len({track // 10 for track in TRACKS})


def test_tracks_without_an_artist_are_neither_capped_nor_one_song():
    table = pl.DataFrame(
        {"playlist_id": 1, "track_id": list("abcde"), "track_name": "Intro", "artist_name": ["X", "X", "Y", None, None]}
    )
    asked = pl.DataFrame({"playlist_id": [7], "track_id": ["a"]})
    assert segue.fit(table, "popularity").recommend(asked, max_per_artist=1)["track_id"].to_list() == list("cde")


FILES = {
    "lines.txt": b"10\r\n25\r\n\r\n999999\r\n",
    "marked.csv": b"\xef\xbb\xbf10\n25",
    "wide.txt": "10\r\n25\r\n".encode("utf-16"),
    "headed.csv": b"track_id\n10\n25\n",
    "id.csv": b"id\n10\n25\n",
    "table.csv": b"why;Track ID\nlicence;10.0\nlicence;25.0\n",
    "names.txt": b"Artist 0 - Song 1\nArtist 0 - Song 2 - Live\n",
}


@pytest.mark.parametrize("form", [*FILES, "frame", "floats", "array", "set", "texts"])
def test_a_rules_tracks_may_come_in_any_form(model, form, tmp_path):
    forms = {"frame": pl.DataFrame({"track_id": [10, 25]}), "floats": [10.0, 25.0], "array": np.array([10, 25])}
    forms |= {"set": {10, 25}, "texts": ["10", 25]}
    if form in FILES:
        (tmp_path / form).write_bytes(FILES[form])
    allowed = model.rules(only=forms.get(form, tmp_path / form)).allowed
    assert sorted(model.corpus.own_track_ids.filter(allowed)) == [10, 25]


@pytest.mark.parametrize("text", ["", "\n", "track_id\n"])
def test_a_day_without_exclusions_excludes_nothing(model, text, tmp_path):
    (tmp_path / "none.csv").write_text(text)
    assert model.rules(exclude=tmp_path / "none.csv").allowed.all()


@pytest.mark.parametrize(
    ("rules", "cause"),
    [
        ({"only": []}, "leave no track"),
        ({"only": ["unknown"]}, "leave no track"),
        ({"only": [10], "exclude": [10]}, "leave no track"),
        ({"exclude": "10"}, "there is no file 10"),
        ({"exclude": 10}, "takes a list"),
        ({"max_per_artist": 0}, "at least 1"),
        ({"other_versions": "no"}, "true or false"),
    ],
)
def test_rules_that_cannot_be_meant_are_refused(model, rules, cause):
    with pytest.raises(segue.InputError, match=cause):
        model.recommend(**rules)


def test_queries_of_another_corpus_are_refused(model):
    facts, seeds = pl.DataFrame({"pid": [0], "title": None, "length": None}), Rows.of([1], [5000], 9000)
    with pytest.raises(segue.InputError, match="another corpus"):
        model.recommend(Queries.of(facts, seeds, seeds.places))


def test_the_benchmarks_check_passes_the_rules_and_finds_each_breach(model):
    rules = {"exclude": pl.Series(TRACKS[::7]), "only": pl.Series(TRACKS[:200]), "max_per_artist": 2}
    assert not any(broken(model.recommend(**rules), model.corpus, model.corpus.size, **rules).values())
    unruly = model.recommend(n=60, other_versions=True).reverse()
    faults = broken(unruly, model.corpus, model.corpus.size - 1, **rules)
    assert all(faults.values()), faults

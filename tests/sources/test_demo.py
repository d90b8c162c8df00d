import json
import re
import zipfile
from ast import literal_eval
from collections import Counter
from itertools import pairwise
from types import SimpleNamespace

import numpy as np
import polars as pl
import pytest
from scipy.spatial.distance import cdist

from segue.data.parts import assemble
from segue.data.rows import Rows
from segue.embeddings.word2vec import input_vectors
from segue.embeddings.word2vec_steps import skip_gram_steps
from segue.errors import InputError
from segue.models.popularity import Popularity
from segue.models.s_knn import SessionKNN
from segue.pipeline.config import load_config
from segue.pipeline.inputs import DEMO_FILES
from segue.sources.demo import words
from segue.sources.demo.files import Demo, write_zip
from segue.sources.mpd import read_challenge, read_slices
from segue.sources.side_tables import match_features, match_genres, read_features, read_genres
from segue.sources.slices import list_files
from tests.support import ROOT, corpus_of, queries_of


def generate(folder, playlists, challenge=20, seed=0, threads=2):
    folder.mkdir(exist_ok=True)
    files = [folder / name for name in DEMO_FILES]
    Demo.draw(playlists, seed, threads).write(*files, challenge=challenge, threads=threads)
    return files


def rows_of(demo):
    return [row.tolist() for each in demo.slices for row in np.split(each.tracks, each.lengths.cumsum()[:-1])]


@pytest.fixture(scope="module")
def demo(tmp_path_factory):
    mpd, challenge, features, genres = generate(tmp_path_factory.mktemp("demo"), 2100, challenge=100)
    with zipfile.ZipFile(mpd) as archive:
        texts = {name: archive.read(name).decode("ascii") for name in archive.namelist()}
    playlists = [playlist for text in texts.values() for playlist in json.loads(text)["playlists"]]
    tracks = {entry["track_uri"]: entry for playlist in playlists for entry in playlist["tracks"]}
    genre_of = {style: genre.name for genre in words.GENRES for style in genre.styles}
    tags = {uri: literal_eval(cell) for uri, cell in pl.read_csv(genres).select("uri", "genres").rows()}
    track_genres = {uri: genre_of[tag] for uri, entry in tracks.items() for tag in tags[entry["artist_uri"]][:1]}
    return SimpleNamespace(
        mpd=mpd,
        challenge=challenge,
        features=features,
        genres=genres,
        texts=texts,
        playlists=playlists,
        tracks=tracks,
        track_genres=track_genres,
    )


def test_slices_have_the_official_names_and_layout(demo):
    assert list(demo.texts) == [f"data/mpd.slice.{span}.json" for span in ("0-999", "1000-1999", "2000-2099")]
    text = demo.texts["data/mpd.slice.2000-2099.json"]
    assert text.splitlines() == json.dumps(json.loads(text), indent=4, separators=(", ", ": ")).splitlines()
    assert 31e6 < len(demo.texts["data/mpd.slice.0-999.json"]) < 36e6
    assert [playlist["pid"] for playlist in demo.playlists] == list(range(2100))


def test_a_playlists_fields_agree_with_its_tracks(demo):
    for playlist in demo.playlists:
        tracks = playlist["tracks"]
        assert [entry["pos"] for entry in tracks] == list(range(playlist["num_tracks"]))
        assert 5 <= len(tracks) <= 250
        assert playlist["num_albums"] == len({entry["album_uri"] for entry in tracks})
        assert playlist["num_artists"] == len({entry["artist_uri"] for entry in tracks})
        assert playlist["duration_ms"] == sum(entry["duration_ms"] for entry in tracks)
        assert playlist["collaborative"] in ("true", "false")
        assert playlist["num_followers"] >= 1 and playlist["num_edits"] >= 2 and playlist["modified_at"] % 86400 == 0


def test_an_id_is_spotifys_form_and_names_one_thing(demo):
    tracks = pl.DataFrame(list(demo.tracks.values()))
    for kind in ("track", "album", "artist"):
        assert tracks[f"{kind}_uri"].str.contains(f"^spotify:{kind}:[0-7][0-9A-Za-z]{{21}}$").all()
        assert tracks.n_unique([f"{kind}_uri", f"{kind}_name"]) == tracks.n_unique(f"{kind}_uri")
        assert not all(name.isascii() for name in tracks[f"{kind}_name"])
    assert tracks.n_unique(["album_uri", "artist_uri"]) == tracks.n_unique("album_uri")


def test_the_challenge_set_has_ten_equal_categories_of_known_seeds(demo):
    categories = Counter()
    for playlist in json.loads(demo.challenge.read_bytes())["playlists"]:
        positions = [entry["pos"] for entry in playlist["tracks"]]
        assert positions == sorted(set(positions)) and max(positions, default=0) < playlist["num_tracks"]
        assert len(positions) == playlist["num_samples"] == playlist["num_tracks"] - playlist["num_holdouts"]
        assert playlist["num_holdouts"] > 0 and playlist["pid"] >= 1_000_000
        assert all(entry | {"pos": 0} == demo.tracks[entry["track_uri"]] | {"pos": 0} for entry in playlist["tracks"])
        categories[len(positions), "name" in playlist, any(pos >= len(positions) for pos in positions)] += 1
    first = [(seeds, True, False) for seeds in (0, 1, 5, 10, 25, 100)]
    others = [(5, False, False), (10, False, False), (25, True, True), (100, True, True)]
    assert categories == dict.fromkeys(first + others, 10)


def test_every_file_says_that_it_is_synthetic(demo):
    assert all(json.loads(text)["info"]["synthetic"] for text in (*demo.texts.values(), demo.challenge.read_bytes()))
    assert all(pl.read_csv(table)["synthetic"].all() for table in (demo.features, demo.genres))


def test_the_readers_take_all_four_files(demo):
    corpus = assemble([read_slices(demo.mpd, list_files(demo.mpd))])
    assert corpus.origin.synthetic and len(corpus.track_uris) == len(demo.tracks)
    assert read_challenge(demo.challenge, corpus).seeds.lengths.sum() == 10 * 281
    assert 0.85 < len(match_features(read_features(demo.features), corpus, "")) / len(demo.tracks) < 0.95
    artists = {entry["artist_uri"] for entry in demo.tracks.values()}
    assert 0.85 < len(match_genres(read_genres(demo.genres), corpus, "")) / len(artists) < 0.95


def test_the_seed_alone_decides_the_bytes(tmp_path):
    one, three, other = (
        [file.read_bytes() for file in generate(tmp_path / f"{seed}-{threads}", 1050, seed=seed, threads=threads)]
        for seed, threads in [(0, 1), (0, 3), (1, 3)]
    )
    assert [a == b for a, b in zip(one, three, strict=True)] == [True] * 4
    assert [a == b for a, b in zip(one, other, strict=True)] == [False] * 4


def test_the_smallest_demo_is_valid(tmp_path):
    mpd, challenge, _, _ = generate(tmp_path, 1, challenge=1)
    corpus = assemble([read_slices(mpd, list_files(mpd))])
    assert corpus.size == len(read_challenge(challenge, corpus)) == 1


@pytest.mark.parametrize("settings", [{"playlists": 0}, {"playlists": 1_000_001}, {"challenge": 0}, {"seed": -1}])
def test_settings_out_of_range_are_refused(settings):
    with pytest.raises(InputError, match=f"demo.{next(iter(settings))}"):
        load_config(ROOT, {"demo": settings})


def test_a_zip_that_needs_64_bit_offsets_reads_back(tmp_path, monkeypatch):
    monkeypatch.setattr(zipfile, "ZIP64_LIMIT", 1000)
    members = [(f"{number}.json", np.random.default_rng(number).bytes(300)) for number in range(40)]
    write_zip(tmp_path / "large.zip", members.__getitem__, len(members), threads=2)
    with zipfile.ZipFile(tmp_path / "large.zip") as archive:
        assert [(name, archive.read(name)) for name in archive.namelist()] == members
        assert archive.infolist()[-1].extra


def test_five_slices_have_the_counts_of_the_mpds_first_five():
    demo = Demo.draw(5000, 0, 2)
    real = {
        "entries": 334_487,
        "tracks": 108_870,
        "albums": 54_868,
        "artists": 25_127,
        "tracks that occur once": 72_000,
    }
    assert {key: demo.counts()[key] for key in real} == pytest.approx(real, rel=0.1)
    rows = rows_of(demo)
    assert Counter(track for row in rows for track in row).most_common(1)[0][1] == pytest.approx(231, rel=0.15)
    assert 1 - sum(len(set(row)) for row in rows) / sum(map(len, rows)) == pytest.approx(0.013, abs=0.003)


@pytest.mark.parametrize(("key", "real"), [("artist_uri", 0.25), ("album_uri", 0.15)])
def test_artists_and_albums_come_in_runs(demo, key, real):
    same = [a[key] == b[key] for playlist in demo.playlists for a, b in pairwise(playlist["tracks"])]
    assert np.mean(same) == pytest.approx(real, abs=0.03)


def test_titles_and_features_follow_genres_and_moods(demo):
    def titled(word):
        return [e["track_uri"] for p in demo.playlists if word in p["name"].lower() for e in p["tracks"]]

    def energy(tracks):
        return np.mean([energies[track] for track in tracks if track in energies])

    energies = {f"spotify:track:{id_}": x for id_, x in pl.read_csv(demo.features).select("track_id", "energy").rows()}
    for genre in ("country", "metal", "classical"):
        assert np.mean([demo.track_genres.get(track) == genre for track in titled(genre)]) > 0.7
    assert energy(titled("workout")) > energy(titled("chill")) + 0.1
    assert energy(titled("metal")) > energy(titled("classical")) + 0.4
    assert 0 < np.mean([not re.search(r"\w", playlist["name"]) for playlist in demo.playlists]) < 0.03


def test_neighbours_beat_popularity():
    rows = rows_of(Demo.draw(2000, 0, 2))
    corpus, held_out = corpus_of(rows[200:]), [row for row in rows[:200] if len(row) > 20]
    queries = queries_of(corpus, [row[:10] for row in held_out])
    answers = queries_of(corpus, [row[10:] for row in held_out]).seeds

    def hits(model):
        return sum(np.isin(top, answers.row(query)).sum() for query, top in enumerate(model.rank(queries, 100).tracks))

    assert hits(SessionKNN.fit(corpus, SessionKNN.Settings(neighbours=200))) > 2 * hits(Popularity.fit(corpus))


def test_word2vec_puts_a_track_beside_its_genre(demo):
    counts = Counter(entry["track_uri"] for playlist in demo.playlists for entry in playlist["tracks"])
    ids = {track: place for place, (track, count) in enumerate(counts.most_common()) if count >= 5}
    lists = [[ids[uri] for entry in each["tracks"] if (uri := entry["track_uri"]) in ids] for each in demo.playlists]
    playlists = Rows.of(list(map(len, lists)), np.concatenate(lists), len(ids))
    vectors = input_vectors(playlists, skip_gram_steps, 16, 5, 5, 0.025, 20, 0)
    tracks = [track for track in list(ids)[:1000] if track in demo.track_genres]
    genres, vectors = np.array([demo.track_genres[track] for track in tracks]), vectors[[ids[each] for each in tracks]]
    nearest = cdist(vectors, vectors, "cosine").argsort()[:, 1]
    assert np.mean(genres[nearest] == genres) > 0.85
